"""What a job's file may say, and how its faults are named."""

import base64
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pytest

from pagebase import QueryError, UsageError
from pagebase.jobs.job_file import read_job

FIELD = '<field name="a" path="//h1"/>'


def test_each_type_gives_its_value(db, site, write_job):
    site.routes["/"] = """<base href="/shop/"><ul>
        <li><b> A&nbsp;&amp; B </b><i>1.299,50 €</i><u>12 left</u><s>03/04/25</s><a href="a b">x</a>
          <em>one</em><em>two</em><li><b></b></ul>"""
    job = write_job("""<record path="//li"/>
        <field name='say "it" (: :)' path="b" description="ends :) early"/>
        <field name="price" path="i" type="number" format="de"/>
        <field name="stock" path="u" type="integer"/>
        <field name="day" path="s" type="date" format="dmy"/>
        <field name="url" path="a" type="link"/>
        <field name="made" path="a/concat('/p/', .)" type="link"/>
        <field name="tags" path="em" repeated="true"/>
        <field name="both" path="contains(b, '&amp;')" type="boolean"/>""")
    full, empty = db.run(job).run.rows()
    assert full == {
        "page": f"{site.url}/",
        'say "it" (: :)': "A & B",
        "price": Decimal("1299.5"),
        "stock": 12,
        "day": date(2025, 4, 3),
        "url": f"{site.url}/shop/a%20b",
        "made": f"{site.url}/p/x",
        "tags": ["one", "two"],
        "both": True,
    }
    assert empty == dict.fromkeys(full) | {"page": f"{site.url}/", "tags": [], "both": False}


def test_times_as_pages_write_them(db, site, write_job):
    times = {
        "2025-03-04 10:00": datetime(2025, 3, 4, 10),
        "2025/03/04 21:17:05 UTC": datetime(2025, 3, 4, 21, 17, 5, tzinfo=UTC),
        "2025-03-04T21:17Z": datetime(2025, 3, 4, 21, 17, tzinfo=UTC),
        "2025-03-04 21:17:05.5 +0100": datetime(
            2025, 3, 4, 21, 17, 5, 500_000, timezone(timedelta(hours=1))
        ),
        "Tue, 4 Mar 2025 21:17:05 GMT": datetime(2025, 3, 4, 21, 17, 5, tzinfo=UTC),
    }
    site.routes["/"] = "".join(f"<p>{text}" for text in times)
    job = write_job('<record path="//p"/><field name="at" path="." type="dateTime"/>')
    assert [row["at"] for row in db.run(job).run] == list(times.values())


def test_sources_unite_and_a_view_may_stand_in_for_fields(db, site, tmp_path):
    site.routes |= {"/a": "<h1>A</h1><a href=/b>b</a>", "/b": "<h2>B</h2>"}
    job = tmp_path / "both.xml"
    sources = "".join(
        f'<source name="{name}" delay="0"><start>{site.url}/{name}</start>{{{name}}}</source>'
        for name in "ab"
    )
    fields = {"a": '<field name="t" path="//h1"/>', "b": '<field name="t" path="//h2"/>'}
    job.write_text(f'<job name="j">{sources.format(**fields)}</job>')
    assert [(row["source"], row["t"]) for row in db.run(job).run] == [("a", "A"), ("b", "B")]

    (tmp_path / "rule.xq").write_text("collection('j-b')//h2 ! map { 't': lower-case(.) }")
    job.write_text(f'<job name="j">{sources.format(a="", b="")}<view file="rule.xq"/></job>')
    assert db.run(job, accept=True).run.rows() == [{"t": "b"}]


@pytest.mark.parametrize(
    ("source", "rest", "message"),
    [
        ('<feild name="a" path="b"/>', "", r"line 3: .*feild.*not expected"),
        ('<field name="a" path="b" type="money"/>', "", r"line 3: .*money.*'number'"),
        ('<field name="a"/>', "", r"line 3: .*'path' is required"),
        ('<field name="a" path="b[1"/>', "", r"line 3: "),
        ('<field name="a" path="1) , (2"/>', "", r"line 3: "),
        ('<field name="a" path="pb:txet(.)"/>', "", r"line 3: .*txet"),
        (f"{FIELD}\n<follow>//a[@x = $y]</follow>", "", r"line 4: .*\$y"),
        (f"{FIELD}\n{FIELD}", "", r"line 4: the field 'a' is there twice"),
        ('<field name="a" path="a?b=1&c=2"/>', "", r"line 3: .*write & as &amp;"),
        (f"{FIELD}<articles/>", "", r"line 2: say what the rows are"),
        ("", "", r"line 2: say what the rows are"),
        (f"{FIELD}<start>http://x.test/a\n?b=1</start>", "", r"line 3: .*each URL on one line"),
        (f'{FIELD}<form name="q">cups\njars</form>', "", r"line 3: .*several lines"),
        (f'{FIELD}<header name="A">b\nC: d</header>', "", r"line 3: .*several lines"),
        (f"{FIELD}<follow>\n  //a\n  //link\n</follow>", "", r"line 3: .*read as one path"),
        (f"{FIELD}<keep>//h1\n      //h2</keep>", "", r"line 3: .*read as one path"),
        (FIELD, "<key>b</key>", r"the key 'b' is none of the columns 'url', 'a'"),
        (FIELD, '<export to="rows.doc"/>', r"line 5: .*\.doc"),
        (FIELD, '<export to="${PAGEBASE_UNSET}"/>', r"line 5: .*PAGEBASE_UNSET is not set"),
        (FIELD, '<schedule every="soon"/>', r"line 5: .*no interval"),
        (FIELD, '<schedule cron="61 * * * *"/>', r"line 5: .*no cron expression"),
        (FIELD, '<schedule cron="0 30 2 * * *"/>', r"line 5: .*too many fields"),
        (FIELD, '<schedule cron="0 6 * * *" timezone="Oslo"/>', r"line 5: .*no time zone"),
        (f"{FIELD}<start>http://x.test/?api_key=${{HOME}}</start>", "", r"line 3: api_key looks"),
    ],
)
def test_a_fault_is_named_by_its_line_before_any_work(db, site, write_job, source, rest, message):
    with pytest.raises(UsageError, match=message):
        db.run(write_job(source, rest))
    assert not site.requests and not db.path.exists()


def test_a_guessed_encoding_is_noted(write_job, caplog):
    job = write_job(FIELD, "<description>Les thés préférés de l'été</description>")
    job.write_bytes(job.read_text(encoding="utf-8").encode("cp1252"))
    read_job(job)
    assert "as windows-1252, a guess" in caplog.text


@pytest.mark.parametrize("gap", ["\n", "\r\n\n\t", " ", ", "])
def test_one_element_may_list_several_values(db, site, other, write_job, gap):
    site.routes |= {"/": "", "/a": f"<a href={other.url}/?x=1&y=2></a>", "/b": "<h1>B</h1>"}
    other.routes["/"] = "<h1>other</h1>"
    source = f"""{FIELD}<start>{site.url}/a{gap}{site.url}/b</start>
        <allow-host>x.test{gap}127.0.0.2</allow-host><drop-param>x\ny</drop-param>
        <follow>\n  //body\n    //a\n  |\n  //link</follow><keep>//h1 or\n//h2</keep>"""
    run = db.run(write_job(source, "<key>url\na</key>")).run
    assert [row["url"] for row in run] == [site.url + "/b", other.url + "/"]


def test_an_unreadable_value_names_its_field_and_page(db, site, write_job):
    site.routes["/"] = "<h1>Was 20, now 15</h1>"
    with pytest.raises(QueryError, match=r"job.xml, line 4: .*Was 20") as raised:
        db.run(write_job(f'{FIELD}\n<field name="n" path="//h1" type="number"/>'))
    assert raised.value.page == f"{site.url}/"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_reads_the_same(db, site, write_job, encoding):
    site.routes["/"] = "<meta charset=utf-8><b>Größe</b><i>7</i>"
    job = write_job("""<field name="a" path="//b[. = 'Größe']/../i"/>""")
    job.write_text(job.read_text("utf-8"), encoding, newline="\r\n")
    assert db.run(job).run.rows()[0]["a"] == "7"


def test_secrets_reach_the_server_and_no_file(db, site, write_job, monkeypatch, tmp_path):
    monkeypatch.setenv("TOKEN", "hush-1")
    monkeypatch.setenv("PASSWORD", "hush/2@x")
    site.routes["/"] = "<h1>A</h1>"
    job = write_job(f'<header name="X-Key">${{TOKEN}}</header>{FIELD}', '<export to="rows.csv"/>')
    job.write_text(job.read_text().replace("http://", "http://me:${PASSWORD}@"))
    report = db.run(job)
    sent = site.requests[-1].headers
    assert sent["X-Key"] == "hush-1"
    assert base64.b64decode(sent["Authorization"].split()[1]) == b"me:hush/2@x"
    written = [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()]
    assert not any(b"hush" in content for content in [*written, repr(report).encode()])

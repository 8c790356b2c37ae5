import shutil
import signal
import socket
import threading
from random import Random

import pytest

from pagebase import Database
from pagebase.errors import NotFoundError, ServerError, StoreError, UsageError
from pagebase.query.engines.basex import client, remote, sync
from pagebase.query.engines.basex.address import PASSWORD_VARIABLE, parse_address


def texts(db, **options):
    return db.query("collection()/*/string()", engine="basex", **options).items


def counts(report):
    return report.sent, report.deleted, report.unchanged


@pytest.fixture
def three(db, put):
    put(db, a="<r>a</r>", b="<r>b</r>", c="<r>c</r>")
    return db


def test_only_changes_are_sent_and_a_replaced_page_moves_last(three, put, address):
    with pytest.raises(UsageError, match="first sync needs an address"):
        three.sync()
    with pytest.raises(ServerError, match="no mirror yet"):
        texts(three)
    assert counts(three.sync(str(address))) == (3, 0, 0)
    assert counts(three.sync()) == (0, 0, 3)
    put(three, a="<r>A</r>")
    with pytest.raises(ServerError, match="stale, as pages have changed"):
        texts(three)
    assert counts(three.sync()) == (1, 1, 2)
    assert texts(three) == ["b", "c", "A"]
    three.remove("http://a.test/c")
    assert counts(three.sync()) == (0, 1, 2)
    assert texts(three) == ["b", "A"]


def test_the_mirror_follows_random_changes(db, put, address, monkeypatch):
    monkeypatch.setattr(sync, "MOST_INDEXED_CHANGES", 2)
    random = Random(1)
    query = "collection()//r[@n = '1'] ! (pb:url(), string()), collection()/r/string()"
    put(db, **{f"p{n}": f"<r n='{n % 2}'>{n}</r>" for n in range(12)})
    db.sync(str(address))
    for step in range(8):
        for _ in range(random.randint(1, 2)):
            name, collection = f"p{random.randrange(14)}", random.choice(("pages", "../b c."))
            put(db, collection, **{name: f"<r n='{random.randrange(2)}'>{step}</r>"})
            if random.random() < 0.3:
                db.remove(f"http://a.test/{name}")
        db.sync()
        assert db.query(query, engine="basex").items == db.query(query).items


def test_one_collection_can_be_mirrored(three, put, address):
    put(three, "other", d="<r>d</r>")
    with pytest.raises(NotFoundError):
        three.sync(str(address), collection="nope")
    three.sync(str(address), collection="other")
    put(three, a="<r>A</r>")
    assert texts(three, collection="other") == ["d"]
    with pytest.raises(ServerError, match="holds only the collection 'other'"):
        texts(three)
    assert counts(three.sync()) == (0, 0, 1)
    three.sync(str(address))
    assert texts(three) == ["b", "c", "d", "A"]


@pytest.mark.parametrize("is_noted", [True, False])
def test_an_interrupted_sync_is_stale_and_the_next_goes_on(three, address, monkeypatch, is_noted):
    monkeypatch.setattr(sync, "BATCH_BYTES", 1)
    append = remote.Remote.append

    def interrupted(self, pages):
        if is_noted and pages[0][1] == b"<r>b</r>":
            raise KeyboardInterrupt
        append(self, pages)
        if pages[0][1] == b"<r>b</r>":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(remote.Remote, "append", interrupted)
        three.sync(str(address))
    with pytest.raises(ServerError, match="last sync has not finished"):
        texts(three)
    assert three.sync().unchanged == 1
    assert texts(three) == ["a", "b", "c"]


def test_two_syncs_of_one_database_do_not_overlap(three, address):
    def again(*_):
        with pytest.raises(StoreError, match="another sync"):
            three.sync()

    assert three.sync(str(address), progress=again).sent == 3


def test_a_copy_gets_its_own_mirror_and_a_moved_database_keeps_its(three, put, address, tmp_path):
    name = three.sync(str(address)).database
    assert name.startswith("pagebase-test-")
    three.close()
    with Database(shutil.copytree(three.path, tmp_path / "copy" / "test.pb")) as copy:
        put(copy, a="<r>copy</r>")
        assert copy.sync().database != name
        assert (texts(copy), texts(three)) == (["b", "c", "copy"], ["a", "b", "c"])
    three.close()
    with Database(three.path.rename(tmp_path / "moved.pb")) as moved:
        assert (moved.sync().database, texts(moved)) == (name, ["a", "b", "c"])


def test_a_restored_backup_leaves_a_later_mirror_alone(three, put, address, server, tmp_path):
    name = three.sync(str(address)).database
    three.close()
    shutil.copytree(three.path, tmp_path / "backup")
    put(three, d="<r>d</r>")
    three.sync()
    three.close()
    shutil.rmtree(three.path)
    with Database(shutil.copytree(tmp_path / "backup", three.path)) as restored:
        put(restored, d="<r>other</r>")
        assert restored.sync().database != name
    assert server.ask("db:get($name)/r/string()", name=name) == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("change", "fate", "sent"),
    [
        ("replace value of node db:get($name)/r[. = 'b'] with 'x'", "changed", 3),
        ("db:add($name, <r>x</r>, 'pages/x.xml')", "changed", 3),
        ("(db:get($name)[r])[1] ! db:add($name, ., db:path(.))", "changed", 3),
        ("db:delete($name, db:path(db:get($name)[r = 'b']))", "changed", 2),
        ("db:optimize($name, true())", "changed", 0),
        ("db:drop($name)", "dropped", 3),
    ],
)
def test_a_change_on_the_server_is_noticed_and_mended(three, address, server, change, fate, sent):
    name = three.sync(str(address)).database
    server.ask(change, name=name)
    with pytest.raises(ServerError, match=f"{name} was {fate}"):
        texts(three)
    report = three.sync()
    assert (report.database, report.sent, texts(three)) == (name, sent, ["a", "b", "c"])


def test_a_database_that_took_the_mirrors_name_is_not_touched(three, address, server):
    name = three.sync(str(address)).database
    server.ask("db:create($name, <mine/>, 'mine.xml')", name=name)
    assert three.sync().database != name
    assert server.ask("db:list($name)", name=name) == ["mine.xml"]


def test_pages_arrive_as_they_are(db, put, address, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    xinclude = "http://www.w3.org/2001/XInclude"
    include = f'<include xmlns="{xinclude}" href="{secret.as_uri()}" parse="text"/>'
    many = " ".join(f'a{n}="{n}"' for n in range(300))
    put(
        db,
        spaces="<r>a <b>b</b> <i>c</i>\n</r>",
        include=f"<r>{include}</r>",
        marks='<r a="&#10;&#9; x  " xml:id="k"><?p?><!-- <x> -->&#13;\x85\u2028\xa0😀<b>07</b></r>',
        wide=f"<r {many}/>",
        deep="<r>" * 250 + "</r>" * 250,
    )
    db.sync(str(address))
    assert db.query("collection()", engine="basex").items == db.query("collection()").items


@pytest.mark.parametrize(
    ("kind", "element", "most"),
    [
        ("element names", "<e{}/>", 32_759),
        ("attribute names", "<r a{}='1'/>", 32_760),
        ("namespaces", "<r xmlns='urn:{}'/>", 254),
    ],
)
def test_names_are_counted_first(db, put, address, kind, element, most):
    def page(first, count):
        # BaseX takes quadratic time over differently named siblings.
        elements = list(map(element.format, range(first, first + count)))
        groups = ("".join(elements[start : start + 200]) for start in range(0, count, 200))
        return f"<r>{''.join(f'<e{n}>{group}</e{n}>' for n, group in enumerate(groups))}</r>"

    query = "string-join(/*/*/*[last()] ! (name(), namespace-uri(), @*/name()), ' ')"
    put(db, kept="<r/>", a=page(0, most))
    db.sync(str(address))
    assert db.query(query, engine="basex").items == db.query(query).items
    put(db, b=page(most, 1))
    with pytest.raises(ServerError, match=f"different {kind}, and the pages up to http://a.test/b"):
        db.sync()
    db.remove("http://a.test/a")
    db.sync()
    assert db.query(query, engine="basex").items == db.query(query).items


def test_the_password_is_never_kept_or_shown(three, address, monkeypatch):
    monkeypatch.delenv(PASSWORD_VARIABLE)
    with pytest.raises(UsageError, match=f"set {PASSWORD_VARIABLE}"):
        three.sync(str(address))
    with pytest.raises(ServerError, match="refused the user admin") as caught:
        three.sync(f"basex://admin:hunter2@{address.server}")
    assert "hunter2" not in str(caught.value)
    assert three.sync(f"basex://admin:{address.password}@{address.server}").address == str(address)
    files = (file for file in three.path.rglob("*") if file.is_file())
    assert not any(address.password.encode() in file.read_bytes() for file in files)


@pytest.mark.parametrize(
    "text", ["host:1984", "http://h", "basex://", "basex://u:hunter/2@h", "basex://h:99999"]
)
def test_a_bad_address_is_refused_without_being_shown(text):
    with pytest.raises(UsageError, match=r"^write a BaseX server's address as basex://USER@HOST"):
        parse_address(text)


@pytest.mark.parametrize(
    ("greeting", "message"),
    [
        (None, "was silent for"),
        (b"", "does not answer as"),
        (b"SSH-2.0\r\n" * 40, "does not answer as"),
    ],
)
def test_a_server_that_is_no_basex_is_a_clear_error(three, monkeypatch, greeting, message):
    monkeypatch.setenv(PASSWORD_VARIABLE, "x")
    monkeypatch.setattr(client, "SILENT_SECONDS", 0.2 if greeting is None else 30)

    def greet():
        with listener.accept()[0] as connection:
            connection.sendall(greeting)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        if greeting is not None:
            threading.Thread(target=greet).start()
        with pytest.raises(ServerError, match=message):
            three.sync(f"basex://127.0.0.1:{listener.getsockname()[1]}")


def test_a_server_that_freezes_dies_and_comes_back(three, start_server, tmp_path, monkeypatch):
    monkeypatch.setattr(sync, "BATCH_BYTES", 1)
    (home := tmp_path / "home").mkdir()
    with start_server(home) as (address, process):

        def freeze(*_):
            process.send_signal(signal.SIGSTOP)
            monkeypatch.setattr(client, "SILENT_SECONDS", 0.3)

        with pytest.raises(ServerError, match="was silent"):
            three.sync(str(address), progress=freeze)
        monkeypatch.setattr(client, "SILENT_SECONDS", 30)
        process.send_signal(signal.SIGCONT)
        with pytest.raises(ServerError, match="broke off"):
            three.sync(progress=lambda *_: (process.kill(), process.wait()))
        with pytest.raises(ServerError, match="cannot reach"):
            three.sync()
    # What a server leaves when it dies within an update.
    [folder] = home.rglob("pagebase-test-*")
    (folder / "upd.basex").touch()
    with start_server(home, address.port):
        assert three.sync().database == folder.name
        assert texts(three) == ["a", "b", "c"]

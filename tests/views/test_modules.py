"""The modules that a view imports belong to its revision."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from pagebase import Database, QueryError, UsageError
from pagebase.store.catalog.file import CATALOG


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return file


def importing(folder, value, at="lib/m.xqm"):
    """A query whose value comes from the module of a module."""
    write(
        folder / at,
        "module namespace m = 'm'; import module namespace n = 'n' at 'my%20own/n.xqm';"
        "declare function m:f() { $n:x };",
    )
    inner = f"module namespace n = 'n'; declare variable $n:x := '{value}';"
    write((folder / at).parent / "my own/n.xqm", inner)
    return write(folder / "v.xq", f"import module namespace m = 'm' at '{at}'; <a>{{m:f()}}</a>")


def sheet(body):
    return (
        "<xsl:stylesheet version='3.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform'"
        f" xmlns:pb='urn:pagebase:functions' expand-text='yes'>\n{body}\n</xsl:stylesheet>"
    )


def including(folder, value, at="lib/m.xsl"):
    write(folder / at, sheet("<xsl:include href = 'my own/n.xsl'/>"))
    inner = f"<xsl:template match='/'><a>{value}</a></xsl:template>"
    write((folder / at).parent / "my own/n.xsl", "<?xml version='1.0'?>" + sheet(inner))
    return write(folder / "v.xsl", sheet(f'<!-- é --><xsl:import href="{at}"/>'))


def values(result):
    return {item.text for item in result}


languages = pytest.mark.parametrize("make", [importing, including])


@languages
def test_a_changed_module_counts_only_once_it_is_saved(db, shop, view, tmp_path, make):
    file = make(tmp_path / "work", "één")
    assert [db.view_save("v", file=file).revision for _ in range(2)] == [1, 1]
    make(tmp_path / "work", "two")
    assert values(db.view_run("v")) == values(db.query("pb:view('v')")) == {"één"}
    assert db.view_save("v", file=file).revision == 2
    shutil.rmtree(tmp_path / "work")
    assert values(db.view_run("v")) == {"two"}
    assert values(db.view_run("v", revision=1)) == {"één"}
    assert values(db.view_run("v", as_of=db.view_show("v", revision=1).saved)) == {"één"}

    first = view("show", "v", "--revision", 1).stdout
    view("save", "v", "-f", "-", input=first)
    assert values(db.view_run("v")) == {"één"}
    with pytest.raises(UsageError, match="delete the line"):
        db.view_save("v", first.replace("@saved-modules ", "@saved-modules 0"))


@languages
@pytest.mark.parametrize("at", ["m.x", "m.xsl", "lib/m.x", "../up/m.x", "{}/full/m.x"])
def test_a_dump_holds_the_modules(db, shop, tmp_path, make, at):
    work, dump = tmp_path / "work", tmp_path / "out/dump"
    for name in ("one", "two"):
        (work / "in").mkdir(parents=True)
        db.view_save(name, file=make(work / "in", name, at.format(work)))
        shutil.rmtree(work)
    db.view_dump(dump)
    assert list(dump.parent.iterdir()) == [dump] and not work.exists()
    assert [each.revision for each in db.view_load(dump)] == [1, 1, 1]
    with Database(tmp_path / "other.pb") as other:
        other.add(tmp_path / "day1")
        other.view_load(dump)
        assert [values(other.view_run(name)) for name in ("one", "two")] == [{"one"}, {"two"}]
    [module] = (dump / "two.modules").rglob("n.*")
    write(module, module.read_text().replace("two", "three"))
    assert [each.revision for each in db.view_load(dump)] == [1, 1, 2]


def test_a_module_beside_the_views_is_no_view(db, tmp_path):
    importing(tmp_path / "work", "x", "m.xq")
    assert [each.name for each in db.view_load(tmp_path / "work")] == ["v"]


def test_a_view_of_format_3_keeps_the_modules_of_its_next_run(db, shop, tmp_path):
    db.view_save("v", file=importing(tmp_path / "work", "one"))
    with closing(sqlite3.connect(db.path / CATALOG)) as catalog, catalog:
        catalog.execute("UPDATE view_revisions SET modules = NULL WHERE view = 'v'")
    importing(tmp_path / "work", "two")
    run = db.view_run("v", revision=1)
    assert values(run) == {"two"} and "as they are now" in run.warnings[0]
    db.view_dump(tmp_path / "dump")
    assert (tmp_path / "dump/lib/my own/n.xqm").exists()
    assert db.view_run("v").warnings == ()
    shutil.rmtree(tmp_path / "work")
    assert (values(db.view_run("v")), db.view_show("v").revision) == ({"two"}, 1)


def test_an_imported_stylesheet_has_parameters_functions_and_less_precedence(db, shop, tmp_path):
    base = "<xsl:param name='n' select='1'/><xsl:template match='/'>{pb:url(.)}{$n}</xsl:template>"
    write(tmp_path / "base.xsl", sheet(base))
    own = "<xsl:template match='/'><a><xsl:apply-imports/></a></xsl:template>"
    db.view_save("v", file=write(tmp_path / "v.xsl", sheet(f"<xsl:import href='base.xsl'/>{own}")))
    assert values(db.view_run("v", variables={"n": "!"})) == {f"{shop.url(n)}!" for n in range(4)}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<xsl:include href='v.xsl'/>", "includes or imports itself"),
        ("<xsl:include href='absent.xsl'/>", r"(?s)no module file.*m\.xsl, line 2"),
        ("\n<xsl:template match='/'>{1 div count(//none)}</xsl:template>", r"m\.xsl, line 3"),
        ("<xsl:template match='/'><xsl:evaluate xpath='1'/></xsl:template>", "allow-external"),
    ],
)
def test_a_fault_in_an_included_stylesheet_is_named(db, shop, tmp_path, body, message):
    write(tmp_path / "m.xsl", sheet(body))
    with pytest.raises(QueryError, match=message):
        db.view_save("v", file=write(tmp_path / "v.xsl", sheet("<xsl:include href='m.xsl'/>")))
        db.view_run("v")

from pagebase import Database

TEXT = '{"a b":[1.299],"style":"1<x\\r","e":[],"n":null,"\\u0000":{"@":[[],"2"]}}'


def test_json_is_read_and_written_back(address, tmp_path):
    (tmp_path / "a.json").write_text(TEXT)
    query = """pb:json(/json), pb:text(/json/style), pb:number(/json/*[1]) * 1000,
        json-doc("http://a.test/a")?("a b")?1"""
    with Database(tmp_path / "json.pb") as database:
        database.add(tmp_path / "a.json", url="http://a.test/a")
        database.sync(str(address))
        assert list(database.query(query, engine="basex")) == [TEXT, "1<x", 1299, 1.299]

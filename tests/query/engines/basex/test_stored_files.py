from tests.ingest.files.samples import picture


def test_the_server_lists_the_stored_files(db, address, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.html").write_text("<img src=a.png>")
    (tmp_path / "in/a.png").write_bytes(picture(3, 2))
    db.add(tmp_path / "in", assets=True, collection="pictured")
    db.sync(str(address))
    query = "pb:files()[?url = collection()//img/pb:link(.)] ! (?type, ?width, ?height)"
    assert list(db.query(query, engine="basex")) == ["image/png", 3, 2]

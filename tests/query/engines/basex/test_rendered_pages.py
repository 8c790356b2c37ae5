from tests.visual.styled_site import ANSWERS, rendered_database


def test_the_server_knows_the_layouts(address, tmp_path_factory):
    db, url = rendered_database(tmp_path_factory.getbasetemp())
    db.sync(str(address))
    for query, answer in ANSWERS.items():
        assert list(db.query(f"let $site := '{url}' return ({query})", engine="basex")) == answer

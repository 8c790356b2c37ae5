from tests.product.kills import COMMANDS, survive, survive_rivals


def test_nothing_committed_is_lost_and_no_reader_is_misled(tmp_path):
    counts = survive(tmp_path, kills=12, seed=1)
    assert [counts[f"kills of {command}"] for command in COMMANDS] == [2] * len(COMMANDS)


def test_no_acknowledged_page_is_lost_to_copies_forks_and_restores(tmp_path):
    assert survive_rivals(tmp_path, kills=3, seed=1)["pages that rivals added"] >= 15

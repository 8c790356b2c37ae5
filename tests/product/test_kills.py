from tests.product.kills import COMMANDS, survive


def test_nothing_committed_is_lost_and_no_reader_is_misled(tmp_path):
    counts = survive(tmp_path, kills=12, seed=1)
    assert [counts[f"kills of {command}"] for command in COMMANDS] == [2] * len(COMMANDS)

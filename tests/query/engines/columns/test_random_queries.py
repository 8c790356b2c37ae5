from collections import Counter

import pytest

from tests.query.engines.columns.compare import DIFFERENCES, SURPLUS, cases


@pytest.mark.parametrize("seed", range(5))
def test_the_default_engine_answers_as_saxon_does(tmp_path, seed):
    judged = [case for case in cases(tmp_path, seed, 120) if case[1].kind != SURPLUS]
    assert [case for case in judged if case[1].kind in DIFFERENCES] == []
    assert Counter(verdict.kind for _, verdict in judged)["same"] > len(judged) * 0.6

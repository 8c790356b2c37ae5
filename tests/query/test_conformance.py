"""A sample of the W3C test suite. `python -m tests.query.conformance` runs all of it."""

from collections import Counter

from tests.query import qt3
from tests.query.conformance import FAILED, Suite, is_use_case, shares_on_columns


def test_pagebase_passes_the_cases_that_plain_saxon_passes(db, data_set):
    suite = Suite(db)
    sample = [case for case in qt3.cases(data_set("qt3")) if "XMark" not in case.name][::17]
    outcomes = {case.name: suite.run(case) for case in sample}
    assert {name: wrong for name, (verdict, wrong) in outcomes.items() if verdict == FAILED} == {}
    counts = Counter(verdict for verdict, _ in outcomes.values())
    assert counts["passes on columns"] > 300
    assert counts["fails on plain Saxon"] < 30


def test_nearly_all_use_cases_run_on_columns(db, data_set):
    suite = Suite(db)
    verdicts = [suite.run(case)[0] for case in qt3.cases(data_set("qt3")) if is_use_case(case)]
    on_columns, _ = shares_on_columns(verdicts)
    assert FAILED not in verdicts
    assert on_columns >= 0.97

from pagebase.query.engines.columns.operators.timings import Timings


def choices(spread, alone):
    """Whether each of six runs is on one thread, if they take that long."""
    timings, chosen = Timings(), []
    for _ in range(6):
        chosen.append(is_alone := timings.favour_one_thread)
        timings.record(alone if is_alone else spread, on_one_thread=is_alone)
    return chosen


def test_a_light_plan_stays_on_one_thread_only_if_that_is_quicker():
    assert choices(0.005, 0.003) == [False, False, True, True, True, True]
    assert choices(0.005, 0.008) == [False, False, True, False, False, False]


def test_a_heavy_plan_is_never_tried_on_one_thread():
    assert not any(choices(1, 0.003))

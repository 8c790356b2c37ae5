"""Two people at work on one view."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pagebase import ConflictError


def winners(work):
    """Of four who do it at once."""

    def attempt(number):
        try:
            work(number)
        except ConflictError:
            return []
        return [number]

    with ThreadPoolExecutor(4) as threads:
        return [number for won in threads.map(attempt, range(4)) for number in won]


def test_of_saves_on_one_revision_one_wins(db, shop):
    first = db.view_show("prices")
    [won] = winners(lambda number: db.view_save("prices", str(number), based_on=first.saved))
    assert db.view_show("prices").query == str(won)
    db.view_remove("prices")
    with pytest.raises(ConflictError, match="removed"):
        db.view_save("prices", "9", based_on=first.saved)
    assert len(winners(lambda number: db.view_save("prices", str(number), based_on=0))) == 1
    with pytest.raises(ConflictError, match="revision 1"):
        db.view_save("prices", "9", based_on=first.saved)


def test_of_corrections_of_one_cell_one_wins(db, shop):
    seen = {"name": "Sencha north", "price": "3.5"}
    [won] = winners(lambda it: db.view_correct("prices", shop.url(0), {"name": f"{it}"}, seen=seen))
    db.view_correct("prices", shop.url(0), {"price": "4"}, hide=True, seen=seen)
    db.view_uncorrect("prices", shop.url(0), unhide=True)
    assert db.view_run("prices").items[0] == {"url": shop.url(0), "name": f"{won}", "price": 4}


def test_a_run_is_current_until_a_view_behind_it_changes(db, shop):
    def are_current():
        [listed] = [it for it in db.view_list() if it["name"] == "names"]
        return {listed["is_current"], db.view_runs("names").items[-1]["is_current"]}

    db.view_save("names", "pb:view('prices')?name")
    db.view_run("names")
    db.view_correct("prices", shop.url(0), hide=True)
    assert are_current() == {False}
    db.view_uncorrect("prices", all=True)
    assert are_current() == {True}
    db.view_save("prices", "map { 'url': 1 }")
    assert are_current() == {False}

"""The API says what the command says of a mistyped variable and an outdated correction."""

import json


def test_a_mistyped_variable_is_refused(reader):
    query = "declare variable $limit external := 10; $limit"
    answer = reader.post("query", json={"query": query, "variables": {"limt": "3"}})
    assert (answer.status_code, "Did you mean $limit?" in answer.json()["error"]) == (400, True)


def test_a_run_says_that_a_correction_no_longer_applies(editor):
    editor.put("views/moving", json={"query": "map { 'k': 1, 'price': $p }", "key": ["k"]})
    asked = {"key": {"k": 1}, "values": {"price": "11"}, "variables": {"p": "10.50"}}
    assert editor.post("views/moving/corrections", json=asked).status_code == 204
    moved = {"variables": {"p": "99 €"}}
    warnings = editor.post("views/moving/run", json=moved).json()["run"]["warnings"]
    # Other tests' pages, in the same database, may bring further warnings.
    [warning] = [each for each in warnings if "no longer applies" in each]
    download = editor.post("views/moving/run?format=json", json=moved)
    assert download.json() == [{"k": 1, "price": "99 €"}]
    assert warning in map(json.loads, download.headers.get_list("Pagebase-Warning"))
    editor.delete("views/moving")

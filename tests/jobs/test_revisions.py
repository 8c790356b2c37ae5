"""A job saves its view on each run, modules included."""


def test_a_changed_module_and_a_changed_value_reach_a_jobs_run(db, site, write_job, tmp_path):
    def module(unit):
        text = f"module namespace m = 'm'; declare variable $m:unit := '{unit}';"
        (tmp_path / "m.xqm").write_text(text)

    site.routes["/"] = "<p>10.50"
    module("EUR")
    (tmp_path / "v.xq").write_text(
        "import module namespace m = 'm' at 'm.xqm';\n"
        "//p ! map { 'k': 1, 'price': string(), 'unit': $m:unit }\n(: @key k :)"
    )
    job = write_job("", '<view file="v.xq"/>')
    assert db.run(job).run.revision == 1
    db.view_correct("shop", 1, {"price": "11"})
    run = db.run(job).run
    assert (run.revision, run.items[0]["price"]) == (1, "11")

    module("USD")
    site.routes["/"] = "<p>99"
    run = db.run(job).run
    assert (run.revision, run.items) == (2, [{"k": 1, "price": "99", "unit": "USD"}])
    assert "no longer applies" in run.warnings[0]

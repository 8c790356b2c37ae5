def test_rules_read_what_scripts_hold_and_pages_declare(db, site):
    site.routes |= {
        "/list": "<script>window.__STATE__ = {items: [{url: '/cup'}, {url: '/about'}]}</script>",
        "/cup": '<p itemscope itemtype="https://schema.org/Product">Cup',
        "/about": "<p>Us",
    }
    rules = {"follow": "pb:state(.)/items/url", "keep": "pb:data(.)/@type = 'Product'"}
    db.crawl(site.url + "/list", delay=0, **rules)
    assert db.query("//p/string()").items == ["Cup"]

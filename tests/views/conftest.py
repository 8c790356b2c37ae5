import pytest
from click.testing import CliRunner

from pagebase.cli import main

PRICES = """for $page in collection()[.//h1]
return map {
  'url': pb:url($page),
  'name': pb:text($page//h1),
  'price': $page//span[@class = 'price'] ! pb:number(.)
}"""
NAMES = "Sencha Assam Darjeeling Oolong Matcha Keemun Rooibos Yunnan Nilgiri Ceylon".split()  # noqa: SIM905


class Shop:
    """Writes product pages and loads them, as a crawl would each day."""

    def __init__(self, db, folder):
        self.db, self.folder, self.days = db, folder, 0

    def put(self, pages, host="north", **keywords):
        self.days += 1
        folder = self.folder / f"day{self.days}"
        folder.mkdir()
        for name, body in pages.items():
            page = f"<!doctype html><title>Tea shop</title><nav><a href=/>Home</a></nav>{body}"
            (folder / f"{name}.html").write_text(page, encoding="utf-8")
        self.db.add(folder, base_url=f"https://{host}.test/", **keywords)

    def stock(self, numbers=range(4), host="north", price="<span class=price>${}</span>", **rest):
        pages = {
            n: f"<main><h1>{NAMES[n]} {host}</h1><p>{price.format(f'{n + 3}.50')}</p></main>"
            for n in numbers
        }
        self.put(pages, host, **rest)

    def redesign(self, numbers=range(4), host="north", **rest):
        self.stock(numbers, host, "<b class=cost>${}</b>", **rest)

    def url(self, number, host="north"):
        return f"https://{host}.test/{number}.html"


@pytest.fixture
def shop(db, tmp_path):
    """Four products, and the view `prices`, not yet run."""
    made = Shop(db, tmp_path)
    made.stock(at="2024-03-01")
    db.view_save("prices", PRICES, key="url")
    return made


@pytest.fixture
def view(db):
    """Runs `pagebase view COMMAND DB ...`."""

    def run(command, *arguments, status=0, input=None):
        line = ["view", command, str(db.path), *map(str, arguments)]
        done = CliRunner().invoke(main, line, input=input, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return run

"""Made-up shops, whose lists stand among carousels, menus and tooltips that a style sheet hides."""

from random import Random
from typing import NamedTuple

_WAYS_TO_HIDE = (
    "display: none",
    "visibility: hidden; position: absolute",
    "opacity: 0; position: absolute; transition: opacity .2s",
    "position: absolute; left: -9999px",
    "position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0, 0, 0, 0)",
)
_NAMES = ("carousel", "slide", "grid", "product", "price", "tooltip", "menu", "header", "footer")
_COLOURS = ("Blue", "Green", "Amber", "Slate", "Ivory", "Copper", "Plain", "Striped")
_THINGS = ("cup", "jug", "bowl", "plate", "teapot", "vase", "jar", "tray")
_PAGE = """<!doctype html><meta charset=utf-8><title>Pottery</title><style>
body {{margin: 0; font: 15px sans-serif}} img {{width: 160px; height: 120px; display: block}}
.{header}, .{footer} {{background: #234; padding: 20px}} .{menu} {{display: none}}
.{carousel} {{display: flex; overflow: hidden}} .{carousel} > * {{flex: 0 0 250px}}
.{grid} {{display: grid; grid-template-columns: repeat(4, 1fr); gap: 16px}}
.{tooltip} {{{hiding}}}</style>
<div class={header}><a href=/>Pottery</a><div class={menu}>{hidden_offers}</div></div>
<h2>New this week</h2><div class={carousel}>{offers}</div>
<h1>Tableware</h1><div class={grid}>{products}</div>
<div class={footer}>© Pottery</div>"""


class Shop(NamedTuple):
    """`products` has the name and the price of each in its main list."""

    html: str
    products: list[tuple[str, str]]


def make_shop(seed: int) -> Shop:
    """Every other shop has the class names of a style compiler, which say nothing."""
    random = Random(seed)
    names = {it: f"css-{random.getrandbits(24):x}" if seed % 2 else it for it in _NAMES}

    def products(count: int) -> list[tuple[str, str]]:
        return [
            (
                f"{random.choice(_COLOURS)} {random.choice(_THINGS)} no. {random.randrange(999)}",
                f"${random.randrange(5, 90)}.{random.choice(('00', '50', '95'))}",
            )
            for _ in range(count)
        ]

    def cards(listed: list[tuple[str, str]], kind: str) -> str:
        return "".join(
            f"<div class={names[kind]}><img src=/{place}.jpg><a href=/p/{place}>{name}</a>"
            f"<p class={names['price']}>{price}<span class={names['tooltip']}> plus "
            f"${random.randrange(2, 9)} for delivery</span></p></div>"
            for place, (name, price) in enumerate(listed)
        )

    main = products(random.randrange(6, 17))
    html = _PAGE.format(
        **names,
        hiding=_WAYS_TO_HIDE[seed % len(_WAYS_TO_HIDE)],
        hidden_offers=cards(products(random.randrange(4, 20)), "slide"),
        offers=cards(products(random.randrange(8, 30)), random.choice(("slide", "product"))),
        products=cards(main, "product"),
    )
    return Shop(html, main)

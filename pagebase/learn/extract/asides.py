"""The names and headings that sites give to what is not a page's own content."""

from pagebase.learn.extract.words import phrases

NAMES = phrases((
    "related*", "recommend*", "recs", "reco", "upsell*", "up sell*", "crosssell*", "cross sell*",
    "similar*", "sims", "sponsored*", "recently", "viewed", "also", "suggest*", "accessor*",
    "bestseller*", "together", "carousel", "minicart", "mini cart", "cart drawer",
    "header cart", "breadcrumb*", "cookie*", "newsletter", "comment", "comments", "comparison",
    "announcement", "topbar", "top bar",
))  # fmt: skip
MENUS = phrases(("navbar", "nav", "navigation", "megamenu", "menu", "footer"))
"""These count only where most of the texts are links."""
HEADINGS = phrases((
    "you may also", "you might also", "you may like", "you might like", "you'll also",
    "also bought",
    "also viewed", "also like", "related", "similar", "recommended for", "recommended products",
    "we recommend", "recommendations", "recently viewed", "bought together", "more from",
    "more like this", "complete the look", "goes well with", "pairs well with", "best sellers",
    "bestsellers", "ähnliche", "kauften auch", "auch gefallen", "auch interessieren", "dazu passt",
    "zuletzt angesehen", "similaires", "aimerez aussi", "également acheté", "produits associés",
    "relacionados", "similares", "también te puede", "correlati", "simili", "potrebbe piacerti",
    "gerelateerde", "vergelijkbare", "podobne", "polecane", "polecamy", "kupili również",
    "quem viu", "quem comprou", "veja também", "também pode gostar",
    "похожие", "рекомендуем", "также покупают",
    "с этим товаром", "相关", "相關", "猜你喜欢", "関連", "おすすめ商品",
))  # fmt: skip
OWN_LINKS = phrases((
    "brand*", "manufacturer*", "vendor*", "seller*", "merchant*", "author*", "marke", "hersteller",
    "marque*", "marca*", "review*", "rating*", "login", "sign in", "price*", "shipping", "delivery",
    "variant*", "wishlist", "cart",
))  # fmt: skip
"""Words of the links that stand by a page's own price, and name no other thing."""
NO_THING = phrases((
    "404", "error", "404 error", "error 404", "oops", "search", "cart", "basket", "bag", "checkout",
    "shopping cart", "shopping basket", "shopping bag", "your cart", "your basket", "your bag",
    "my cart", "my basket", "my bag", "your shopping cart", "wishlist", "warenkorb", "panier",
    "mon panier", "carrito", "carrello", "carrinho", "winkelwagen", "koszyk", "корзина", "购物车",
))  # fmt: skip
"""The whole titles of pages that may show a thing, and are about none."""
NO_THING_WITHIN = phrases((
    "not found", "cannot be found", "can't be found", "could not be found", "can't find",
    "couldn't find", "access denied", "search results", "results for", "nicht gefunden",
    "suchergebnis*", "introuvable", "non trouvée", "résultats de", "no encontrada",
    "resultados de", "non trovata", "não encontrada", "niet gevonden", "nie znaleziono",
    "не найдена", "результаты поиска", "搜索结果", "页面不存在", "検索結果", "見つかりません",
))  # fmt: skip

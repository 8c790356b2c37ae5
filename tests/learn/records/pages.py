"""Pieces of small sites."""

TEAS = ["Sencha", "Matcha Uji", "Oolong", "Rooibos", "Assam Gold", "Darjeeling"]


def each(form, count=6, start=0):
    return "".join(form(number, TEAS[number % 6]) for number in range(start, start + count))


def framed(body):
    """With a marked menu above, and an unmarked one below."""
    above, below = (
        "".join(f'<li><a href="/{word}">{word} page</a>' for word in words.split())
        for words in ("home shop blog about contact help jobs press", "terms privacy imprint map")
    )
    return (
        f"<header><nav><ul>{above}</ul></nav></header>{body}"
        f'<div class="bottom"><ul>{below}</ul><p>All rights are reserved by the tea company.</div>'
    )


def cards(count=4, start=0):
    return '<ul class="products">{}</ul>'.format(
        each(
            lambda n, tea: (
                f'<li class="product"><h3><a href="/tea/{n}">{tea} {n}</a></h3>'
                f'<span class="price">${n}.50</span>'
            ),
            count,
            start,
        )
    )

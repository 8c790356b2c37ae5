"""Small sites with the habits of large catalogues. Any page may serve as the example, and the
first pages of a crawl often share a value."""

from tests.learn.fields.sites import BRANDS, PEOPLE, WORDS, each, frame, item, row

CATALOGUES = {}
CLUBS = [f"{town} {name}" for town in WORDS[:4] for name in ("Rovers", "Owls")]


def catalogue(build):
    CATALOGUES[build.__name__] = build
    return build


def links(names, template="<li><a href='/x'>{}</a></li>"):
    return "".join(map(template.format, names))


def pairs(it, template="<tr><td>{}</td><td>{}</td></tr>"):
    return each(template, [("Born:", it.date), ("Weight:", it.weight), ("Code:", it.code)])


@catalogue
def one_club_and_former_clubs(it):
    former = [CLUBS[0] if it.is_full else it.rng.choice(CLUBS), it.rng.choice(CLUBS[1:])]
    content = (
        f"<h1>{it.person}</h1><div class='club'><a href='/c'>{CLUBS[0]}</a></div>"
        f"<table>{pairs(it)}</table><h3>Career</h3>"
        f"<table class='career'>{links(former, '<tr><td>2001<td><a>{}</a><td>12')}</table>"
    )
    return frame(content, f"{it.person} - {CLUBS[0]}"), [row(it, "person") | {"team": CLUBS[0]}]


@catalogue
def one_maker_and_similar_items(it):
    similar = [BRANDS[0] if it.is_full else it.rng.choice(BRANDS), *it.rng.sample(BRANDS, 2)]
    cards = links(similar, "<div class='card'><b>{}</b><span>$5.00</span></div>")
    content = (
        f"<h1>{it.name}</h1><p><span>{BRANDS[0]}</span></p><p>{it.price}</p>"
        f"<table>{pairs(it)}</table><div>{cards}</div>"
    )
    return frame(content), [row(it, "name") | {"maker": BRANDS[0]}]


@catalogue
def mostly_one_rating(it):
    rating = "PG" if it.is_full or it.rng.random() < 0.75 else it.rng.choice(["R", "PG-13"])
    key = links(["G", "PG", "PG-13", "R"], "<a href='/r'>{}</a> ")
    content = f"<div>{key}</div><h1>{it.name}</h1><div><span>{rating}</span> | {it.stock} min</div>"
    return frame(content), [row(it, "name") | {"rating": rating}]


@catalogue
def example_among_the_bestsellers(it):
    name, person = ("Moss Lark", PEOPLE[0]) if it.is_full else (it.name, it.person)
    best = [("Moss Lark", PEOPLE[0]), ("Kelp", PEOPLE[5]), ("Iris Jade", PEOPLE[9])]
    best = each("<div><a href='/b'>{}</a><br>by <i>{}</i></div>", best)
    content = (
        f"<table><tr><td><b>Bestsellers</b>{best}<td><font size=4>{name}</font><br>"
        f"<a href='/a'>{person}</a><table>{pairs(it)}</table></table>"
    )
    return frame(content), [{"title": name, "author": person}]


@catalogue
def one_featured_item(it):
    name, price = ("Moss Lark", "$5.00") if it.is_full else (it.name, it.price)
    content = (
        "<div class='deal'><h3>Deal of the day</h3><a href='/d'>Moss Lark</a><b>$5.00</b></div>"
        f"<div><div class='a'>{name}</div><div class='b'>{price}</div></div>"
    )
    return frame(content), [{"title": name, "price": price}]


@catalogue
def label_changes_with_a_sale(it):
    is_sale = not it.is_full and it.rng.random() < 0.4
    rows = [("List Price:", "<s>$9,999.00</s>" if it.is_full or it.rng.random() < 0.6 else None)]
    rows += [("Sale Price:" if is_sale else "Our Price:", f"<b class='big'>{it.price}</b>")]
    rows += [("You Save:", it.maybe("$4.00"))]
    content = f"<h1>{it.name}</h1><table>{each('<tr><td>{}<td>{}', rows)}</table>"
    return frame(content), [row(it, "name", "price")]


@catalogue
def label_is_a_value_itself(it):
    form = "Paperback" if it.is_full else it.rng.choice(["Paperback", "Hardcover", "Audio CD"])
    lines = [("Level:", it.maybe("Adult")), (f"{form}:", f"{it.stock} pages")]
    lines += [("Publisher:", f"{it.brand} ({it.date})"), ("Code:", it.code)]
    content = f"<h1>{it.name}</h1><ul>{each('<li><b>{}</b> {}</li>', lines)}</ul>"
    return frame(content), [{"length": f"{it.stock} pages", "publisher": f"{it.brand} ({it.date})"}]


@catalogue
def address_lines(it):
    street, town = (
        f"{it.stock} {it.rng.choice(WORDS)} St",
        f"{it.rng.choice(WORDS)}, NM 871{it.stock}",
    )
    phone = f"({it.rng.randint(200, 999)}) 555-{it.rng.randint(1000, 9999)}"
    suite = None if it.is_full or it.rng.random() < 0.6 else f"Suite {it.stock}"
    web = it.maybe(f"www.{it.rng.choice(WORDS).lower()}.edu")
    lines = [f"<b>{it.name}</b>", street, suite, town, phone, web]
    content = f"<div>{'<br>'.join(filter(None, lines))}</div>"
    return frame(content), [{"name": it.name, "address": street, "phone": phone, "website": web}]


@catalogue
def second_template_with_the_same_heading(it):
    if it.is_full or it.rng.random() < 0.7:
        facts = each("<dt>{}<dd>{}", [("Company", it.brand), ("Posted", it.date)])
        content = f"<div id='job'><h1>{it.name}</h1><dl class='facts'>{facts}</dl></div>"
    else:
        facts = each("<tr><td><b>{}:</b><td>{}", [("Company", it.brand), ("Posted", it.date)])
        content = f"<div class='branded'><h1>{it.name}</h1><table>{facts}</table></div>"
    return frame(content, f"{it.name} - Jobs"), [row(it, "name", "brand", "date")]


@catalogue
def second_template_with_the_same_title(it):
    facts = each("<tr><td>{}<td>{}", [("Company:", it.brand), ("Posted:", it.date)])
    if it.is_full or it.rng.random() < 0.7:
        content = f"<h2 class='job'>{it.name}</h2><table>{facts}</table>"
    else:
        content = f"<center><font size=5>{it.name}</font></center><table>{facts}</table>"
    return frame(content, f"{it.name} - Jobs"), [row(it, "name", "brand", "date")]


@catalogue
def only_in_the_title(it):
    name = it.name + ("" if it.is_full else it.rng.choice(["", " - Part 2", ": A Tale"]))
    content = f"<img src='/{it.code}.png'><table>{pairs(it)}</table>"
    return frame(content, f"Emporium: {name} - Reviews"), [{"name": name, "code": it.code}]


@catalogue
def label_repeated_in_reviews(it):
    reviews = "".join(
        f"<div class='review'><b>Cuisine:</b> <span>Good</span>"
        f"<b>Date:</b> {item(it.rng).date}</div>"
        for _ in range(0 if it.is_full else it.rng.randint(0, 4))
    )
    food = it.rng.choice(WORDS)
    content = f"<h1>{it.name}</h1><p><b>Cuisine:</b> <span>{food}</span></p>{reviews}"
    return frame(content), [{"name": it.name, "cuisine": food}]


@catalogue
def several_trims(it):
    trims = [it, *(item(it.rng) for _ in range(0 if it.is_full else it.rng.randint(0, 4)))]
    boxes = "".join(
        f"<div class='trim'><p><b>MSRP:</b> <span class='price'>{one.price}</span></p>"
        f"<p><b>Engine:</b> <span class='engine'>{one.code}</span></p></div>"
        for one in trims
    )
    return frame(f"<h1>{it.name}</h1>{boxes}"), [row(it, "name", "price", "code")]


@catalogue
def sparse_pages(it):
    is_full = it.is_full or it.rng.random() < 0.7
    facts = [("Director:", it.person), ("Genre:", it.brand), ("Released:", it.date)]
    box = f"<table class='facts'>{each('<tr><th>{}<td class=v>{}', facts)}</table>" * is_full
    values = row(it, "person", "brand") if is_full else {"person": None, "brand": None}
    return frame(f"<h1 class='film'>{it.name}</h1>{box}"), [row(it, "name") | values]


@catalogue
def label_in_the_value(it):
    height = f"Height: {it.rng.randint(5, 7)}-{it.rng.randint(0, 11)}"
    weight = f"| Weight: {it.stock} lbs."
    college = it.maybe(f"College: {it.brand}<br>") or ""
    content = f"<h2>#{it.stock} {it.person}</h2><p>{college}{height} <i></i>{weight}</p>"
    return frame(content), [
        {"name": f"#{it.stock} {it.person}", "height": height, "weight": weight}
    ]


@catalogue
def labels_in_a_row_above(it):
    facts = [("Genres", it.brand), ("Colour", it.colour), ("Director", it.person)]
    heads, cells = each("<td class=h>{0}</td>", facts), each("<td>{1}</td>", facts)
    content = f"<h1>{it.name}</h1><table><tr>{heads}</tr><tr>{cells}</tr></table>"
    return frame(content), [row(it, "name", "brand", "colour", "person")]


@catalogue
def placeholder_in_several_rows(it):
    phone, fax = ("N/A", "N/A") if it.is_full else (it.phone or "N/A", it.code)
    facts = [("Fax:", fax), ("Phone:", phone), ("Contact:", it.person)]
    return frame(f"<h1>{it.name}</h1><table>{each('<tr><td>{}<td>{}', facts)}</table>"), [
        {"phone": phone}
    ]


@catalogue
def last_of_a_breadcrumb(it):
    trail = ["Home", *it.rng.sample(WORDS, it.rng.randint(1, 3))]
    crumbs = links(trail, "<a href='/c'>{}</a> &gt; ")
    content = (
        f"<div>{crumbs}<a href='/m'>{it.brand}</a> &gt; {it.name}</div><table>{pairs(it)}</table>"
    )
    return frame(content), [row(it, "brand", "code") | {"model": f"> {it.name}"}]


@catalogue
def first_of_several_links(it):
    people = it.people[:1] if it.is_full else it.people
    names = ", ".join(links([one], "<a href='/n'>{}</a>") for one in people)
    names = names if it.is_full or it.rng.random() < 0.7 else people[0]
    label = "Director" + "s" * (len(people) > 1)
    content = (
        f"<h1>{it.name} <span>(1999)</span></h1><div><h4>{label}:</h4>{names}</div>"
        f"<div><h4>Writer:</h4><a href='/n'>{it.person}</a></div>"
    )
    return frame(content), [{"title": it.name, "director": people[0]}]


@catalogue
def wanted_row_of_a_season_table(it):
    club = it.rng.choice(CLUBS)
    games = links(it.rng.sample(CLUBS, 3), "<tr><td>Nov 3<td><a href='/c'>{}</a><td>W")
    content = (
        f"<select>{links(CLUBS, '<option>{}')}</select>"
        f"<div>{links(CLUBS, '<a href=/c>{}</a>')}</div>"
        f"<table><tr><td><b>{it.person}</b> | #{it.stock} | <a href='/c'>{club}</a></table>"
        f"<table>{pairs(it)}</table><table>{games}</table>"
    )
    return frame(content), [{"name": it.person, "team": club}]


@catalogue
def price_or_a_notice(it):
    price = it.price if it.is_full or it.rng.random() < 0.6 else None
    box = f"<span class='ours'>{price}</span>" if price else "<i>Out of stock</i>"
    extras = links([item(it.rng).price for _ in range(3)], "<li><a>Case</a> <span>{}</span>")
    content = f"<h1>{it.name}</h1><div>{box}</div><table>{pairs(it)}</table><ul>{extras}</ul>"
    return frame(content), [{"name": it.name, "price": price}]


@catalogue
def optional_link(it):
    web = it.maybe(f"www.{it.rng.choice(WORDS).lower()}.com")
    own = f"<a class='url' target='_blank' href='http://{web}/'>{web}</a>" if web else ""
    blog = f"<a target='_blank' href='http://www.{it.rng.choice(WORDS).lower()}.org/'>A review</a>"
    content = f"<h1>{it.name}</h1><p>{own}</p><table>{pairs(it)}</table><ul><li>{blog}</ul>"
    return frame(content), [{"name": it.name, "website": web}]


@catalogue
def keywords_repeat_the_facts(it):
    keywords = ", ".join(filter(None, ["schools", it.colour, it.brand, "degrees"]))
    facts = each("<li><b>{}:</b> {}", [("Colour", it.colour), ("Owner", it.brand)])
    content = f"<meta name='keywords' content='{keywords}'><h1>{it.name}</h1><ul>{facts}</ul>"
    return frame(content), [row(it, "name", "colour", "brand")]


@catalogue
def one_date_under_a_label(it):
    day = "3 May 2010"
    others = [day if it.is_full else item(it.rng).date, item(it.rng).date, item(it.rng).date]
    content = (
        f"<h1>{it.name}</h1><p>Posted: {day}</p><p>Employer: {it.brand}</p>"
        f"<h3>More jobs</h3><table>{links(others, '<tr><td><a>Clerk</a><td>{}')}</table>"
    )
    return frame(content), [{"name": it.name, "date": day}]


@catalogue
def value_gains_a_note(it):
    def noted(value, note):
        return value + ("" if it.is_full or it.rng.random() < 0.5 else note)

    facts = [
        ("Phone", noted(it.code, " <a href='/call'>Call now</a>")),
        ("Owner", noted(it.person, "<div class='more'>See all</div>")),
    ]
    heading = noted(it.name, " <span class='badge'>New</span>")
    content = f"<h1>{heading}</h1><table>{each('<tr><th>{}<td>{}', facts)}</table>"
    return frame(content), [row(it, "name", "code", "person")]


@catalogue
def label_in_other_words(it):
    label = "Phone:" if it.is_full or it.rng.random() < 0.6 else "Telephone:"
    phone = f"({it.rng.randint(200, 999)}) 555-{it.rng.randint(1000, 9999)}"
    facts = [("Colour:", it.colour), (label, phone), ("Fax:", it.maybe("(200) 555-0199"))]
    return frame(f"<h1>{it.name}</h1><table>{each('<tr><td>{}<td>{}', facts)}</table>"), [
        {"name": it.name, "phone": phone}
    ]


@catalogue
def byline_with_roles(it):
    people = it.people[:1] if it.is_full else it.people
    names = ", ".join(f"<a href='/a'>{one}</a> (Author)" for one in people)
    badge = "" if it.is_full or it.rng.random() < 0.5 else "<a href='/s'>Lark series</a><br>"
    content = f"<div><h1>{it.name}</h1>{badge}{names}</div><table>{pairs(it)}</table>"
    return frame(content), [{"title": it.name, "author": people[0]}]


@catalogue
def numbered_ids(it):
    facts = [("Colour", it.colour), ("Weight", it.weight), ("Maker", it.brand), ("Code", it.code)]
    rows = "".join(
        f"<tr><td><span id='ctl0{n}_key'>{label}</span><td><span id='ctl0{n}_value'>{value}</span>"
        for n, (label, value) in enumerate(pair for pair in facts if pair[1])
    )
    return frame(f"<span id='ctl00_name'>{it.name}</span><table>{rows}</table>"), [
        row(it, "name", "weight", "brand", "code")
    ]


@catalogue
def city_and_highway(it):
    city, highway = (22, 22) if it.is_full else (it.rng.randint(12, 30), it.rng.randint(31, 45))
    figures = f"<div><b>{city}</b><br>City</div><div><b>{highway}</b><br>Highway</div>"
    content = f"<h1>{it.name}</h1><div>{figures}</div><table>{pairs(it)}</table>"
    return frame(content), [{"city": str(city), "highway": str(highway)}]


@catalogue
def placeholder_under_the_label(it):
    number = f"847-231-{it.rng.randint(1000, 9999)}"
    phone = number if it.is_full or it.rng.random() < 0.4 else "Not Available"
    facts = [("Phone:", phone), ("Fax:", "Not Available"), ("Contact:", it.person)]
    table = f"<table>{each('<tr><td>{}<td>{}', facts)}</table>"
    return frame(f"<h1>{it.name}</h1>{table}"), [{"phone": phone}]

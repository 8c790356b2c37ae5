"""Which rows are found to be one thing."""

import random

import numpy as np
import pytest

from benchmarks.matching import scoring
from benchmarks.matching.made_up import COLUMNS, People
from pagebase.deadline import Deadline
from pagebase.views.match.linkage.clustering import Clusters
from pagebase.views.match.linkage.linking import link
from tests.views.match import everyday

SAME = [
    ("Procter & Gamble", "Proctor and Gamble Co."),
    ("Nestlé S.A.", "NESTLE"),
    ("Łódź Fabryczna", "Lodz Fabryczna"),
    ("Wal-Mart Stores", "Walmart"),
    ("Johnson, Mary", "Mary Johnson"),
    ("Microsoft", "Microsfot"),
    ("Kyoto (song)", "Kyoto"),
    ("Sony WH-1000XM4 Headphones", "Sony WH1000XM4 wireless headphones black"),
    ("Apple iPhone 14 128GB", "iPhone 14 (128 GB) Apple"),
    ("Olive oil 0,75 l", "Olive Oil 0.750L"),
    ("阿里巴巴集团", "阿里巴巴集团控股有限公司"),
    ("华为技术有限公司", "华为技术"),
    ("Galaxy Tab A9+", "Galaxy Tab A9 Plus"),
    ("Basmati Rice 1kg", "Basmati rice, 1000 g"),
    ("Pfizer", "Phizer"),
    ("Canon EOS R50 Camera", "Canon EOS R50 Body"),
    ("Twelve Monkeys", "12 Monkeys"),
    ("Sixth Avenue", "6th Avenue"),
    ("Earl Grey", "Earl Gray"),
    ("Ford Motor Company", "Ford"),
    ("12 Baker Street", "12 Baker St"),
    ("Anna Schmidt", "Anna M. Schmidt"),
]
DIFFERENT = [
    ("Bank of America", "Bank of China"),
    ("General Motors", "General Electric"),
    ("Samsung Galaxy S23 256GB", "Samsung Galaxy S24 256GB"),
    ("Assam tea 250 g", "Assam tea 500 g"),
    ("Cable 1.5 m", "Cable 15 m"),
    ("Rocky II", "Rocky III"),
    ("2019 Tour de France", "2020 Tour de France"),
    ("中国工商银行", "中国农业银行"),
    ("Gambia", "Zambia"),
    ("Iceland", "Ireland"),
    ("Sudan", "South Sudan"),
    ("Johnson & Johnson", "Johnson Controls"),
    ("Paul Martin", "Paula Martin"),
    ("Toy Story", "Toy Story 2"),
    ("Nintendo Switch OLED", "Nintendo Switch"),
    ("Google Pixel 8", "Google Pixel 8a"),
    ("GeForce RTX4070", "GeForce RTX4070 Ti"),
    ("Kindle Paperwhite", "Kindle Paperwhite case"),
    ("Bose QC45 black", "Bose QC45 white"),
    ("Nike Dri-FIT Running Shirt M", "Nike Dri-FIT Running Shirt L"),
    ("Levi's 501 Jeans W32 L34", "Levi's 501 Jeans W34 L32"),
    ("北京大学", "北京师范大学"),
    ("上海浦东机场", "上海虹桥机场"),
    ("陈静", "陈静怡"),
    ("", ""),
    ("-", "?"),
]


def entities(*views, same=(), different=()):
    """For each view, its rows' entities. A row is a text, or one for each column."""
    rows = [(row,) if isinstance(row, str) else row for view in views for row in view]
    sources = np.repeat(np.arange(len(views)), list(map(len, views)))
    found = link(list(zip(*rows, strict=True)), sources, 0.5, same, different, Deadline())
    return [found.entities[sources == number].tolist() for number in range(len(views))]


@pytest.mark.parametrize("pair", SAME + DIFFERENT)
def test_a_pair_alone(pair):
    left, right = entities(pair[:1], pair[1:])
    assert (left == right) == (pair in SAME)


@pytest.mark.parametrize("is_within", [False, True])
def test_the_pairs_together(is_within):
    left, right = zip(*SAME, *DIFFERENT, strict=True)
    found = sum(entities(left + right) if is_within else entities(left, right), [])  # noqa: RUF017
    pairs = zip(left, right, found, found[len(left) :], strict=False)
    assert [(a, b) for a, b, one, other in pairs if one == other] == SAME
    assert len(set(found)) == len(SAME) + 2 * len(DIFFERENT)


@pytest.mark.parametrize("setting", ["alone", "short", "long", "strangers", "within"])
@pytest.mark.parametrize("kind", everyday.SAME)
def test_everyday_lists(kind, setting):
    same, different = everyday.SAME[kind], everyday.DIFFERENT[kind]
    left, right = map(list, zip(*same, *different, strict=True))
    others = [" ".join(it) for it in everyday.people(600)]
    if setting == "alone":
        one, other = zip(*(entities([a], [b]) for a, b in same + different), strict=True)
    elif setting == "within":
        [one] = entities(left + right + others)
        other = one[len(left) :]
    else:
        own, theirs = {
            "short": ([], []),
            "long": (others[:400], others[100:500]),
            "strangers": (others[:300], others[300:]),
        }[setting]
        one, other = entities(left + own, right + theirs)
    joined = {pair for pair, a, b in zip(same + different, one, other, strict=False) if a == b}
    assert joined <= set(same)
    if setting in ("alone", "short", "long"):
        assert joined == set(same)


def test_long_lists_that_spell_no_name_alike_keep_other_people_apart():
    people, pairs = everyday.people(400), everyday.DIFFERENT["people"]
    left = [one for one, _ in pairs] + [f"{given} {family}" for given, family in people]
    right = [other for _, other in pairs] + [f"{family}, {given}" for given, family in people]
    one, other = entities(left, right)
    assert not set(one[: len(pairs)]) & set(other)
    assert one[len(pairs) :] == other[len(pairs) :]


@pytest.mark.parametrize("width", [1, 2, 4])
def test_a_shared_town_and_trade_do_not_join_two_companies(width):
    rest = ("Frankfurt am Main", "Federal Republic of Germany", "Large company", "Listed")[:width]
    left = [(it, *rest) for it in ("Siemens", "Deutsche Bank", "Fraport AG")]
    right = [(it, *rest) for it in ("Siemens Energy", "Deutsche Börse", "Fraport")]
    assert entities(left, right) == [[0, 1, 2], [3, 4, 2]]


def test_a_general_word_stays_general_beside_its_plural():
    left = ["Toyota Motor", "Honda Motor", "General Motors", "Tata Motors"]
    one, other = entities(left, ["Toyota", "Honda Motors", "General Motors", "Tata"])
    assert [a == b for a, b in zip(one, other, strict=True)] == [True, True, True, False]


def test_people_at_one_address_stay_apart():
    home = ("Smith", "12 Baker Street", "Leeds")
    assert entities([("John", *home)], [("Jane", *home)]) == [[0], [1]]


def test_a_word_adds_nothing_if_the_column_is_full_of_it_or_another_column_has_it():
    names = "Adlon Savoy Ritz Plaza Raffles Danieli Sacher Negresco Claridge".split()  # noqa: SIM905
    left, right = entities(names, [f"{name} Hotel" for name in names])
    assert left == right
    assert entities([("Kindle", "Amazon")], [("Amazon Kindle", "Amazon")]) == [[0], [0]]


def test_editions_stay_apart_in_long_lists_without_a_better_partner():
    people = People(4)
    names = [" ".join(list(people.person().values())[:2]) for _ in range(300)]
    left = ["Galaxy S24 Ultra", "iPhone 15 128GB black", "Mitsubishi Motors", "Ultraboost size 9"]
    right = ["Galaxy S24", "iPhone 15 128GB blue", "Mitsubishi Electric", "Ultraboost size 10"]
    one, other = entities(left + names, right + names)
    assert not set(one[:4]) & set(other)
    assert one[4:] == other[4:]


def test_a_row_without_a_colour_does_not_chain_two_colours():
    name = "Sony WH-1000XM5 wireless headphones"
    [black], _, [white] = entities([f"{name} black"], [name], [f"{name} white"])
    assert black != white


def test_one_of_two_columns_can_tell_rows_apart():
    left = [("Green tea", "Twinings"), ("Classic Tee", "red"), ("Olive oil", "Bertolli")]
    right = [("Green tea", "Lipton"), ("Classic Tee", "blue"), ("Olive Oil", "Bertolli")]
    assert entities(left, right) == [[0, 1, 2], [3, 4, 2]]


def test_a_column_that_the_views_always_word_differently_does_not():
    names = ["Sencha Superior", "Darjeeling First Flush", "Lapsang Souchong", "Assam Gold"]
    left, right = entities([(it, "Drinks") for it in names], [(it, "Grocery") for it in names])
    assert left == right


def test_an_identifier_outweighs_the_name():
    left = [("Kettle", "4006381333931"), ("Red mug", "5012345678900"), ("Pan", "7612345000015")]
    right = [("Wasserkocher", "4006381333931"), ("Blue mug", "5012345678917"), ("Pan", "")]
    assert entities(left, right) == [[0, 1, 2], [0, 3, 2]]


def test_a_mail_address_is_an_identifier():
    assert entities([("Robert Smith", "bob@x.test")], [("Bob Smith", "Bob@x.test")]) == [[0], [0]]


def test_a_shared_date_or_price_is_no_identifier():
    left = [("Ann Lee", "2024-03-05", "1299.50"), ("Bo Chan", "2024-01-09", "12.00")]
    assert entities(left, [("Raj Patel", "2024-03-05", "7.25"), ("Eva Roth", "", "1299.50")]) == [
        [0, 1],
        [2, 3],
    ]


def test_a_second_column_tells_namesakes_apart():
    left = [("John Smith", "Leeds"), ("John Smith", "Boston"), ("Ann Lee", "York")]
    right = [("Smith, John", "Boston"), ("Smith, John", "Leeds")]
    assert entities(left, right) == [[0, 1, 2], [1, 0]]


def test_a_vague_row_does_not_join_two_entities():
    [found] = entities(["Acme Steel", "Acme Steel Inc", "Acme", "Acme Foods", "Acme Foods Ltd"])
    assert found[0] == found[1] != found[3] == found[4]
    [steel], _, [foods] = entities(["Acme Steel Works"], ["Acme"], ["Acme Frozen Foods"])
    assert steel != foods


def test_one_link_does_not_chain_two_clusters():
    clusters = Clusters([0] * 4, [])
    clusters.join_linked(np.array([0, 2, 1]), np.array([1, 3, 2]), np.array([1, 1, 0.9]), 0.5)
    assert len(set(clusters.roots())) == 2


def test_a_view_with_duplicates_gives_several_rows_to_an_entity():
    people = People(2)
    left = [people.person() for _ in range(200)]
    right = [people.retyped(person) for person in left for _ in range(4)]
    own, copies = entities(*([tuple(row.values()) for row in view] for view in (left, right)))
    assert len(set(own)) == len(own)
    assert np.mean(np.repeat(own, 4) == copies) > 0.9


def test_lists_of_strangers_have_no_matches():
    left, right = People(3).lists(500, shared=0)
    found = entities(*([tuple(map(row.get, COLUMNS)) for row in view] for view in (left, right)))
    assert len(set(found[0]) & set(found[1])) <= 2


def test_thousands_of_equal_rows_are_one_record():
    assert entities(["Tea"] * 5000, ["TEA"] * 5000) == [[0] * 5000] * 2


@pytest.mark.parametrize("seed", range(20))
def test_decisions_always_win(seed):
    draw = random.Random(seed)
    names = [draw.choice(draw.choice(SAME[:3] + DIFFERENT[-3:])) for _ in range(12)]
    truth = [draw.randrange(4) for _ in names]
    pairs = [tuple(draw.sample(range(12), 2)) for _ in range(8)]
    same = [(a, b) for a, b in pairs if truth[a] == truth[b]]
    different = [pair for pair in pairs if pair not in same]
    left, right = entities(names[:6], names[6:], same=same, different=different)
    found = left + right
    assert [(a, b) for a, b in pairs if found[a] == found[b]] == same


@pytest.mark.parametrize(("name", "least"), [("names/Monarch", 0.78), ("records/abt-buy", 0.92)])
def test_public_sets(data_set, name, least):
    folder = data_set("matching") / name
    found = scoring.found_pairs(folder, scoring.compared_columns(folder))
    assert scoring.f1(found, scoring.gold_pairs(folder)) > least

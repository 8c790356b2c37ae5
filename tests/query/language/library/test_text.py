import random

import pytest
from lxml import etree

from pagebase.learn.page.reading import visible_text


@pytest.mark.parametrize(
    ("html", "path", "expected"),
    [
        ("<div>12<br>34<p>un<b>it</b></p>end</div>", "//div", "12 34 unit end"),
        ("<p> 5&nbsp;kg </p>", "//p", "5 kg"),
        ('<table><td><style>b{}</style><i style="display:none">009</i>9', "//td", "9"),
        ("<div><b><p>in</p></b>out</div>", "//div", "in out"),
        ("<div>a<p></p>b</div>", "//div", "a b"),
        ("<table><td>1<td>2<tr><td>3</table>", "//table", "1 2 3"),
        ("<p>a<!-- x -->b<script>c</script>d", "//p", "abd"),
        ("<p>a<!-- x --><script>c</script>d", "//p/node()", "a d"),
        ("<p>a<script>c</script>", "//text()", "a"),
        ("<title>T</title><p>x", "collection()", "x"),
        ("<title>T</title><p>x", "//title", "T"),
        ("<div>a<p hidden>b</p>c</div>", "//div", "ac"),
        ("<div hidden>a<i hidden>b</i></div>", "//div", "a"),
        ('<p>a<i style="color:red; DISPLAY : None !important;">b</i>', "//p", "a"),
        ('<p>a<i style="--display:none">b</i>', "//p", "ab"),
        ("<p>hy&shy;phen&#x200b;s&#x3000;&#x202f;x", "//p", "hyphens x"),
        ('<p title=" a&nbsp; b">', "//p/@title", "a b"),
        ("<p>", "//h1", ""),
        ("<p><ruby>駅<rp>(<rt>えき<rp>)</ruby>に", "//p", "駅に"),
        ("<p><ruby>駅<rt>えき</ruby>に", "//rt", "えき"),
        ("<button><svg><title>cart</title><desc>red</desc></svg>Buy", "//button", "Buy"),
        ("<p><svg><defs><text>a</text></defs><text>b</text></svg>", "//p", "b"),
        ("<p><math><semantics><mi>x</mi><annotation>tex</annotation></math>", "//p", "x"),
        ("<p>a<video>Your browser is old</video><progress>7%</progress>", "//p", "a"),
        ("<dialog>a</dialog><dialog open>b</dialog>", "//body", "b"),
        ('<?xml version="1.0"?><r><video>a</video><desc>b</desc><rt>c</rt></r>', "/r", "abc"),
        ("<div><template shadowrootmode=open>a</template></div><template>b", "//body", "a"),
        (
            "<div>Ann<i slot=title>Dr</i><b slot=none>x</b><template shadowrootmode=open>"
            "<slot name=title>Mx</slot> <slot></slot>, <slot name=greeting>hello</slot></template>",
            "//div",
            "Dr Ann, hello",
        ),
        ("<p>$24<sup>95</sup>", "//p", "$24⁹⁵"),
        ("<p>10<sup><b>3</b></sup>, <sup>2</sup>450", "//p", "10³, ²450"),
        ("<p>450<sup><a href=#n>2</a>,<a href=#m>3</a></sup>", "//p", "450"),
        ("<p>450.<a href=#n><sup>2</sup></a>", "//p", "450."),
        ("<p>450<a href=#n><sup>2</sup></a>", "//a", "2"),
        ("<p>450<sup><a href=#n>[2]</a></sup>", "//p", "450[2]"),
        ("<p><a href=/tea>24<sup>95</sup></a>", "//p", "24⁹⁵"),
        ("<p><span>$</span>19<span>97</span>", "//p", "$19 97"),
        ("<p><del>20</del><ins>15</ins>", "//p", "20 15"),
        ("<p>m<sup>2</sup> 1<sup>st</sup> 20<b>24</b> 1<!---->9", "//p", "m2 1st 2024 19"),
        ("<p>$24.<sup>95</sup>", "//p", "$24.95"),
        ("<p>It was 450.<sup>2</sup>", "//p", "It was 450.²"),
        ("<p><span>$</span><strong>19</strong>97", "//p", "$19 97"),
        ("<p>$1<b>997</b>", "//p", "$1997"),
        ("<div>" * 3000 + "end", "collection()", "end"),
        (
            '<?xml version="1.0"?><r>' + "<div>" * 2000 + "end" + "</div>" * 2000 + "</r>",
            "/r",
            "end",
        ),
        ('<?xml version="1.0"?><item><title>T</title><id>1</id></item>', "/item", "T 1"),
    ],
    ids=lambda value: value[:30],
)
def test_text(page, html, path, expected):
    assert list(page(html)(f"pb:text({path})")) == [expected]


def test_the_standard_functions_keep_their_meaning(page):
    ask = page("<div>12<br>34<p>un<b>it</b></p>end</div><h1> 5&nbsp;kg </h1>")
    assert list(ask("string(//div), normalize-space(//h1)")) == ["1234unitend", "5\xa0kg"]


def test_random_trees_read_as_their_recursive_definition(page):
    chance = random.Random(1)

    def tree(depth):
        if depth == 0 or chance.random() < 0.3:
            return (word := chance.choice(["a", "b", " ", ""])), word
        tag = chance.choice(["div", "span", "span", "section", "div hidden"])
        parts = [tree(depth - 1) for _ in range(chance.randint(0, 3))]
        html, text = ("".join(part[side] for part in parts) for side in (0, 1))
        text = "" if "hidden" in tag else text if tag == "span" else f" {text} "
        return f"<{tag}>{html}</{tag.split()[0]}>", text

    trees = [tree(5) for _ in range(300)]
    ask = page("".join(f"<main>x{html}y</main>" for html, _ in trees))
    assert list(ask("//main/pb:text(.)")) == [" ".join(f"x{text}y".split()) for _, text in trees]


def random_markup(chance, depth):
    if depth == 0 or chance.random() < 0.3:
        return chance.choice(
            ["1", "23", "4 ", "5\n", "a", "a6", "7,", ".", "€", " ", "", "<!---->"]
        )
    tag = chance.choice(
        [
            *("sup", "sup", "sup", "a", "a", "span", "span", "b", "i", "div", "svg", "title"),
            *("ruby", "rt", "video", "dialog", "template"),
            *("dialog open=''", "template shadowrootmode='Open'", "span hidden=''", "script"),
            *("template shadowrootmode='open'", "slot", "slot", "slot name='n'", "b slot='n'"),
        ]
    )
    inside = "".join(random_markup(chance, depth - 1) for _ in range(chance.randint(0, 3)))
    return f"<{tag}>{inside}</{tag.split()[0]}>"


def random_page(seed):
    chance = random.Random(seed)
    inside = "".join(f"<p>{random_markup(chance, 4)}8</p>" for _ in range(1500))
    return f"<all><html>{inside}</html><video>a</video><dialog>b</dialog></all>"


def test_the_kernel_and_the_learners_read_as_the_definition(page):
    xml = random_page(2)
    found = page('<?xml version="1.0"?>' + xml)("//*/pb:text(.)", ("saxon", "columns"))
    assert list(found) == [visible_text(each) for each in etree.fromstring(xml).iter("{*}*")]


def test_a_label_with_raised_digits_is_found_on_a_large_page(page):
    ask = page("<p>10<sup>3</sup>" * 6000)
    assert list(ask("count(//*[pb:text(.) = '10³'])", ["columns"])) == [6000]

import random

import pytest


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

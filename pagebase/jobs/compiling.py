"""Writes the view that a job's records and fields describe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from pagebase.jobs.job import CrawlStep, Field, Job
from pagebase.learn.extract.calling import call_for
from pagebase.learn.page.writing import comment, literal

ARTICLE_COLUMNS = ("url", "title", "date", "author", "body")

# ISO 8601 as pages write it, or the dates of mail and feeds.
_DATE_TIME = r"""declare function local:date-time($text as xs:string) as xs:dateTime {
  if (matches($text, "^\d{4}[-/]")) then
    translate($text, "/", "-")
    => replace("^(.{10}) ", "$1T")
    => replace("(T\d\d:\d\d)( ?([Z+-].*|UTC|GMT)?)$", "$1:00$2")
    => replace(" ?(UTC|GMT)$", "Z")
    => replace(" ?([+-]\d\d):?(\d\d)$", "$1:$2")
    => xs:dateTime()
  else parse-ietf-date($text)
};"""

_LINK = """declare function local:link($link as item(), $page as node()) {
  if ($link instance of node()) then pb:link($link) else pb:resolve-url($link, pb:url($page))
};"""

_IS_TRUE = """declare function local:is-true($found) as xs:boolean {
  boolean($found[1]) and not(lower-case(pb:text($found[1])) = ("false", "no", "0"))
};"""
_FUNCTIONS = {"dateTime": _DATE_TIME, "link": _LINK, "boolean": _IS_TRUE}

# What becomes of each item that a path finds. `{}` takes the format.
_CONVERSIONS = {
    "text": "pb:text(.)[.]",
    "number": "pb:number(.{})",
    "integer": "pb:number(.{}) ! xs:integer(string(.))",
    "date": "pb:date(.{})",
    "dateTime": "pb:text(.)[.] ! local:date-time(.)",
    "link": "local:link(., $page)",
}

# Lines of the query, with the line of the job that they come from.
_Piece = tuple[str, int]


@dataclass(frozen=True)
class Compiled:
    """`lines[i]` is the line of the job from which line i + 1 of the text comes."""

    text: str
    lines: tuple[int, ...]


def compile_view(job: Job) -> Compiled:
    heading = comment(f"Written from the job {job.file.name}. Edit the job, not this view.")
    pieces = [(heading, job.line)]
    for type, function in _FUNCTIONS.items():
        users = (f for source in job.sources for f in source.fields if f.type == type)
        pieces += [(function, field.path.line) for field in islice(users, 1)]
    if len(job.sources) == 1:
        pieces += _rows(job, job.sources[0])
    else:
        for source in job.sources:
            pieces.append(("(" if source is job.sources[0] else "), (", source.line))
            pieces += [(f"  {text}", line) for text, line in _rows(job, source)]
        pieces.append((")", job.line))
    return Compiled(
        "".join(f"{text}\n" for text, _ in pieces),
        tuple(line for text, line in pieces for _ in text.split("\n")),
    )


def page_column(job: Job) -> str:
    """The column with the URL of each row's page. It gives way to fields of the user's."""
    taken = {field.name for source in job.sources for field in source.fields}
    name = "page" if "url" in taken else "url"
    while name in taken:
        name += "_url"
    return name


def columns(job: Job) -> list[str]:
    names = [page_column(job), *["source"] * (len(job.sources) > 1)]
    for source in job.sources:
        names += _own_columns(source)
    return list(dict.fromkeys(names))


def _own_columns(source: CrawlStep) -> Sequence[str]:
    if source.vocabulary:
        return [concept.name for concept in source.vocabulary.columns]
    return ARTICLE_COLUMNS[1:] if source.gives_articles else [f.name for f in source.fields]


def _rows(job: Job, source: CrawlStep) -> Iterator[_Piece]:
    collection, line = literal(source.collection), source.line
    entries = [
        (
            page_column(job),
            "$article?url"
            if source.gives_articles
            else "$thing?url"
            if source.vocabulary
            else "pb:url($page)",
            line,
        )
    ]
    if len(job.sources) > 1 and "source" not in _own_columns(source):
        entries.append(("source", literal(source.name), line))
    if source.gives_articles:
        yield f"for $article in pb:articles({collection}{', true()' * source.as_markdown})", line
        entries += [(name, f"$article?{name}", line) for name in ARTICLE_COLUMNS[1:]]
    elif source.vocabulary:
        yield f"for $thing in {call_for(source.vocabulary, source.collection)}", line
        entries += [(name, f"$thing({literal(name)})", line) for name in _own_columns(source)]
    else:
        yield f"for $page in collection({collection})", line
        if source.record:
            yield f"for $record in $page ! ({source.record.text})", source.record.line
        context = "$record" if source.record else "$page"
        entries += [(f.name, _value(f, context), f.path.line) for f in source.fields]
    descriptions = {field.name: field.description for field in source.fields}
    yield "return map {", line
    for number, (name, value, own_line) in enumerate(entries, 1):
        if descriptions.get(name):
            yield comment(descriptions[name], "  "), own_line
        yield f"  {literal(name)}: {value}{',' * (number < len(entries))}", own_line
    yield "}", line


def _value(field: Field, context: str) -> str:
    found = f"({field.path.text})"
    if field.type == "boolean":
        return f"{context} ! local:is-true({found})"
    conversion = _CONVERSIONS[field.type].format(
        f", {literal(field.format)}" if field.format else ""
    )
    if field.is_repeated:
        return f"array {{ {context} ! {found} ! {conversion} }}"
    return f"{context} ! {found}[1] ! {conversion}"

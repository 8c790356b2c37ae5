"""Reads a job's file, and refuses one that breaks the schema or the rules that it cannot state."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from lxml import etree

from pagebase.errors import UsageError
from pagebase.export import check_target
from pagebase.export.targets import is_url
from pagebase.jobs import environment, values
from pagebase.jobs.job import CrawlStep, Export, Expression, Field, Job, blaming_line, error_at
from pagebase.jobs.notify.recipients import EVENTS, Recipient
from pagebase.jobs.schedule import Schedule, read_schedule
from pagebase.learn.vocabularies import Vocabulary, read_vocabulary, shipped
from pagebase.text_files import checked_text, decode_text
from pagebase.views.match.definition import Definition

SCHEMA = Path(__file__).with_name("job.xsd")
MAX_BYTES = 16 << 20

_MOST_ERRORS_SHOWN = 10
_RELATIVE_SQLITE = re.compile(r"(?i)^sqlite[\w+]*:///(?!/)")
_NAMES_ITS_ENCODING = re.compile(r"<\?xml[^>]*encoding")
_TAKE_A_FORMAT = ("number", "integer", "date")


def _is_true(text: str) -> bool:
    return text.strip() in ("true", "1")


_CRAWL_OPTIONS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("depth", "max-pages", "max-loads", "concurrency", "retries"), int),
    **dict.fromkeys(("delay", "timeout"), float),
    **dict.fromkeys(("new-only", "render", "scroll", "ignore-robots"), _is_true),
    **dict.fromkeys(("max-files", "max-file-size"), int),
    "assets": _is_true,
    **dict.fromkeys(("post", "wait-for", "click", "encoding"), str.strip),
}
_EXPORT_OPTIONS: dict[str, Callable[[str], object]] = {
    "table": str.strip,
    "format": lambda text: text.strip().lower(),
    **dict.fromkeys(("append", "prune", "exact", "bom"), _is_true),
}


def read_job(file: Path) -> Job:
    return _Reader(file).job(_valid_root(file))


@cache
def _schema() -> Any:
    return etree.XMLSchema(file=str(SCHEMA))


def _valid_root(file: Path) -> Any:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read the job {file}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise UsageError(f"{file} is larger than a job may be, 16 MB")
    if not _NAMES_ITS_ENCODING.match(decode_text(content)):
        content = checked_text(content, str(file)).encode()
    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg)
        advice = "; in XML, write & as &amp; and < as &lt;" * bool(re.search("Entity|'<'", cause))
        raise error_at(file, error.lineno, f"this is not XML: {cause}{advice}") from None
    if root.tag != "job":
        raise error_at(file, root.sourceline, f"a job begins with <job>, not <{root.tag}>")
    if not _schema().validate(root):
        errors = list(_schema().error_log)[:_MOST_ERRORS_SHOWN]
        raise UsageError("\n".join(str(error_at(file, e.line, _plain(e.message))) for e in errors))
    return root


def _plain(message: str) -> str:
    return re.sub(r"\[facet '\w+'\] ", "", message)


def _expression(element: Any, text: str) -> Expression:
    return Expression.of_xpath(text, element.sourceline)


def _options(element: Any, readers: dict[str, Callable[[str], object]]) -> dict[str, Any]:
    return {
        name.replace("-", "_"): readers[name](text)
        for name, text in element.items()
        if name in readers
    }


class _Reader:
    """Paths start from the file's folder, since cron starts a job somewhere else."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def job(self, root: Any) -> Job:
        name, elements = root.get("name").strip(), root.findall("source")
        self._require(elements, root, "a job needs a <source>")
        views, schedule = self._views(root, name), self._one(root, "schedule")
        view = views.get(name)
        sources = [self._source(each, name, len(elements) > 1, view is None) for each in elements]
        self._distinct(elements, (source.collection for source in sources), "the collection")
        self._one(root, "description")
        return Job(
            file=self._file,
            name=name,
            line=root.sourceline,
            database=self._path(root, "database") or self._file.with_name(f"{self._file.stem}.pb"),
            description=" ".join(root.findtext("description", "").split()),
            sources=tuple(sources),
            views={it: self._path(each, "file") or each.text for it, each in views.items()} or None,
            variables=self._variables(root),
            collection=None if view is None else view.get("collection"),
            match=self._match(root, name, sources),
            key=tuple(self._values(root, "key", values.lines)),
            checks=tuple(_expression(each, each.text) for each in root.findall("check")),
            exports=tuple(map(self._export, root.findall("export"))),
            recipients=tuple(map(self._recipient, root.findall("notify"))),
            schedule=None if schedule is None else self._schedule(schedule),
        )

    def _views(self, root: Any, job: str) -> dict[str, Any]:
        """The one without a name is the job's own. It may read the others."""
        views: dict[str, Any] = {}
        for each in root.findall("view"):
            name = each.get("name", job).strip()
            self._require(name not in views, each, "<job> takes one <view> of each name")
            self._require(
                bool((each.text or "").strip()) != ("file" in each.attrib),
                each,
                "a <view> has either a file or its query as text",
            )
            self._require(
                name == job or "collection" not in each.attrib,
                each,
                "only the job's own <view> takes a collection",
            )
            views[name] = each
        self._require(not views or job in views, root, "one <view> must be without a name")
        return views

    def _variables(self, root: Any) -> dict[str, str]:
        elements = root.findall("variable")
        self._distinct(elements, (each.get("name").strip() for each in elements), "the variable")
        return {each.get("name").strip(): each.text or "" for each in elements}

    def _match(self, root: Any, job: str, sources: list[CrawlStep]) -> Definition | None:
        if (element := self._one(root, "match")) is None:
            return None
        self._require(
            root.find("view") is None, element, "<match> takes the sources' <field>s, not a <view>"
        )
        threshold = element.get("threshold")
        with blaming_line(self._file, element.sourceline):
            return Definition(
                tuple(f"{job}.{source.name}" for source in sources),
                tuple(element.get("on").split()),
                element.get("merge", "").strip() in ("true", "1"),
                threshold and float(threshold),
            )

    def _source(self, element: Any, job: str, needs_name: bool, gives_rows: bool) -> CrawlStep:
        name, fields = element.get("name", "").strip(), element.findall("field")
        self._require(name or not needs_name, element, "give each of several sources a name")
        self._require(element.findall("start"), element, "a source needs a <start> URL")
        keep, record, articles = (self._one(element, tag) for tag in ("keep", "record", "articles"))
        extract = self._one(element, "extract")
        ways = bool(fields) + (articles is not None) + (extract is not None) + (not gives_rows)
        self._require(
            ways == 1 and (fields or record is None),
            element,
            "say what the rows are in one way: by <field>s, by <extract>, by <articles/> "
            "or by the job's <view>",
        )
        self._distinct(fields, (field.get("name").strip() for field in fields), "the field")
        return CrawlStep(
            name=name or job,
            line=element.sourceline,
            collection=element.get("collection", f"{job}-{name}" if name else job).strip(),
            starts=tuple(self._values(element, "start", values.urls, environment.filled_start)),
            options=self._crawl_options(element),
            follow=tuple(map(self._rule, element.findall("follow"))),
            download=tuple(map(self._rule, element.findall("download"))),
            keep=None if keep is None else self._rule(keep),
            record=None if record is None else _expression(record, record.get("path")),
            fields=tuple(map(self._field, fields)),
            gives_articles=articles is not None,
            as_markdown=articles is not None and _is_true(articles.get("markdown", "")),
            vocabulary=None if extract is None else self._vocabulary(extract),
        )

    def _vocabulary(self, element: Any) -> Vocabulary:
        """A file is named from the job's folder."""
        name = element.get("vocabulary").strip()
        with blaming_line(self._file, element.sourceline):
            return read_vocabulary(shipped().get(name.lower(), self._file.parent / name))

    def _crawl_options(self, source: Any) -> dict[str, Any]:
        form: dict[str, list[str]] = {}
        for each in source.findall("form"):
            with blaming_line(self._file, each.sourceline):
                [text] = values.one_line(each.text or "")
                value = environment.filled_parameter(each.get("name"), text)
            form.setdefault(each.get("name"), []).append(value)
        names = (each.get("name") for each in source.findall("header"))
        headers = self._values(source, "header", values.one_line, environment.filled)
        return {
            **_options(source, _CRAWL_OPTIONS),
            "allow_host": self._values(source, "allow-host", values.filled_hosts),
            "drop_param": self._values(source, "drop-param", values.lines),
            "capture": self._values(source, "capture", values.lines),
            "header": [f"{name}: {value}" for name, value in zip(names, headers, strict=True)],
            "cookies": self._path(source, "cookies"),
            "form": form,
        }

    def _field(self, element: Any) -> Field:
        type, format = element.get("type", "text").strip(), element.get("format")
        self._require(
            format is None or type in _TAKE_A_FORMAT, element, "format is for numbers and dates"
        )
        return Field(
            name=element.get("name").strip(),
            path=_expression(element, element.get("path")),
            type=type,
            format=format and format.strip(),
            is_repeated=_is_true(element.get("repeated", "")),
            description=element.get("description", ""),
        )

    def _export(self, element: Any) -> Export:
        options = _options(element, _EXPORT_OPTIONS)
        with blaming_line(self._file, element.sourceline):
            to = environment.filled_url(element.get("to").strip())
            folder = self._file.parent.absolute()
            target = (
                _RELATIVE_SQLITE.sub(lambda scheme: f"{scheme[0]}{folder}/", to)
                if is_url(to)
                else self._file.parent / Path(to).expanduser()
            )
            check_target(target, **options)
            if isinstance(target, Path) and target.exists() and target.samefile(self._file):
                raise UsageError("this export would write over the job's own file; name another")
        return Export(element.sourceline, target, options)

    def _recipient(self, element: Any) -> Recipient:
        with blaming_line(self._file, element.sourceline):
            return Recipient(element.get("to"), element.get("on", "").split() or EVENTS)

    def _schedule(self, element: Any) -> Schedule:
        with blaming_line(self._file, element.sourceline):
            settings = (element.get(name) for name in ("every", "cron", "timezone"))
            return read_schedule(*(text and text.strip() for text in settings))

    def _path(self, element: Any, attribute: str) -> Path | None:
        if (text := element.get(attribute)) is None:
            return None
        with blaming_line(self._file, element.sourceline):
            return self._file.parent / Path(environment.filled(text.strip())).expanduser()

    def _values(
        self,
        parent: Any,
        name: str,
        split: Callable[[str], list[str]],
        fill: Callable[[str], str] = str,
    ) -> list[str]:
        found: list[str] = []
        for element in parent.findall(name):
            with blaming_line(self._file, element.sourceline):
                found += map(fill, split(element.text or ""))
        return found

    def _rule(self, element: Any) -> Expression:
        with blaming_line(self._file, element.sourceline):
            values.require_one_path(element.text)
        return _expression(element, element.text)

    def _one(self, parent: Any, name: str) -> Any:
        first, *others = parent.findall(name) or [None]
        if others:
            raise error_at(self._file, others[0].sourceline, f"<{parent.tag}> takes one <{name}>")
        return first

    def _distinct(self, elements: list[Any], names: Iterable[str], noun: str) -> None:
        seen = set()
        for element, name in zip(elements, names, strict=True):
            self._require(name not in seen, element, f"{noun} {name!r} is there twice")
            seen.add(name)

    def _require(self, condition: object, element: Any, message: str) -> None:
        if not condition:
            raise error_at(self._file, element.sourceline, message)

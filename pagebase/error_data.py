"""An error as data, for the programs that read the command line's JSON or the MCP server's."""

import re

from pagebase.errors import ChecksFailedError, PagebaseError, QueryError

# A message gives its cause and then its remedy, which starts with one of these words.
_REMEDY = re.compile(
    r"""(?:^(?=give|use|write)|[;:.?]\s|\n)(?=(?:
        add|ask|bind|call|change|choose|compare|crawl|declare|did\ you\ mean|give|if\ this\ is
        |install|keep|leave|make|mend|name|pass|pip\ install|put|raise|remove|rename|run|save|see
        |send|start|to\ run|try|unpack|use|write|the\ database\ has:|(?-i:pb:search\(\S+)
        |`(?:pagebase|view)
    )\s)""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"\n]*"|'[^'\n]*')(?!\w)""")


def error_data(error: PagebaseError) -> dict[str, object]:
    """Every error has every key. `error` is the whole message, and `hint` its remedy alone."""
    failed = error if isinstance(error, QueryError) else QueryError(str(error))
    place = failed.position
    run = error.run if isinstance(error, ChecksFailedError) else None
    return {
        "error": failed.message,
        "type": type(error).__name__,
        "code": failed.code,
        "hint": _remedy_in(failed.message),
        "file": place and place.file,
        "line": place and place.line,
        "column": place and place.column,
        "line_text": place and place.line_text,
        "page": failed.page,
        "problems": [*map(str, run.problems if run is not None else ()), *error.unsent],
    }


def _remedy_in(message: str) -> str | None:
    # What a message quotes may be a page's text, which is no advice of ours.
    unquoted = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), message)
    found = _REMEDY.search(unquoted)
    return message[found.end() :].partition("\n")[0] if found else None

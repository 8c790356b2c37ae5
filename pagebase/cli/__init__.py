"""The command line: parse the request, call the library, show the answer."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from types import ModuleType

import click

from pagebase.cli.failures import asks_for_json, say_as_json
from pagebase.cli.messages import say_error
from pagebase.errors import ChecksFailedError, PagebaseError, UsageError

FAILED = 1
WRONG_USAGE = 2
CHECKS_FAILED = 3
INTERRUPTED = 128 + signal.SIGINT
READER_LEFT = 128 + signal.SIGPIPE

_STATUS = {UsageError: WRONG_USAGE, ChecksFailedError: CHECKS_FAILED}
_LATE_ERROR = "pagebase.late_error"
_AS_JSON = "pagebase.errors_as_json"
# These only attach help texts to NumPy's functions.
_NUMPY_DOCSTRINGS = ("numpy._core._add_newdocs", "numpy._core._add_newdocs_scalars")

# Each command's module, in the order of the help. Only the one that runs is imported.
_COMMANDS = {
    "add": "add",
    "crawl": "crawl",
    "describe": "describe",
    "search": "search",
    "query": "query",
    "learn": "learn",
    "records": "records",
    "extract": "extract",
    "articles": "articles",
    "match": "match",
    "view": "view",
    "export": "export",
    "run": "jobs",
    "serve": "serve",
    "user": "serve",
    "mcp": "mcp",
    "sync": "sync",
    "list": "pages",
    "get": "pages",
    "remove": "pages",
    "dump": "pages",
    "info": "upkeep",
    "backup": "upkeep",
    "check": "upkeep",
    "compact": "upkeep",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"pagebase.cli.{_COMMANDS[cmd_name]}")
        commands = (each for each in vars(module).values() if isinstance(each, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_AS_JSON] = asks_for_json(args)
        with _error_boundary(ctx.meta[_AS_JSON]):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with _error_boundary(ctx.meta[_AS_JSON]):
            if sys.stdout is None:
                raise UsageError("standard output is closed; send it to /dev/null instead")
            super().invoke(ctx)
            if _LATE_ERROR in ctx.meta:
                raise ctx.meta[_LATE_ERROR]


@click.group("pagebase", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pagebase", prog_name="pagebase")
def main() -> None:
    """An XML database for web pages: load them once, then ask in XPath or XQuery.

    \b
    Example:
      pagebase add site.pb pages/
      pagebase query site.pb '//h1/pb:text(.)'

    Exit status: 0 done, 1 failed or some inputs refused, 2 wrong usage, 3 a report's checks
    failed, 130 interrupted.
    """


def run() -> None:
    """The `pagebase` command: `main`, in a process that is tuned to start and end quickly."""
    # NumPy would start a thread for each core, for linear algebra that nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and results make many objects and few cycles.
    gc.set_threshold(250_000)
    for name in _NUMPY_DOCSTRINGS:
        sys.modules.setdefault(name, ModuleType(name))
    atexit.register(_leave_at_once)  # The first to be registered is the last to run.
    is_query_answered = False
    try:
        main()
    except SystemExit as end:
        is_query_answered = end.code == 0 and sys.argv[1:2] == ["query"]
        raise
    finally:
        if not is_query_answered:
            atexit.unregister(_leave_at_once)
        gc.freeze()  # Or Python searches every module for cycles on its way out.


def _leave_at_once() -> None:
    """Threads have ended and files are closed. To take each module apart would only cost time."""
    with suppress(OSError, ValueError):  # Python reports those itself.
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(0)


def fail_afterwards(error: PagebaseError) -> None:
    """Lets the running command finish and show its answer, and then reports this error."""
    click.get_current_context().meta[_LATE_ERROR] = error


@contextmanager
def _error_boundary(as_json: bool) -> Iterator[None]:
    """The one place where an error becomes a message and an exit status."""
    report = say_as_json if as_json else say_error
    try:
        yield
    except click.ClickException as error:
        if not as_json:
            raise
        say_as_json(error)
        sys.exit(error.exit_code)
    except PagebaseError as error:
        report(error)
        _drop_unwritten_output()
        sys.exit(next((code for kind, code in _STATUS.items() if isinstance(error, kind)), FAILED))
    except BrokenPipeError:
        _drop_unwritten_output()
        sys.exit(READER_LEFT)
    except KeyboardInterrupt:
        _drop_unwritten_output()
        sys.exit(INTERRUPTED)
    except MemoryError:
        report(PagebaseError("out of memory"))
        sys.exit(FAILED)


def _drop_unwritten_output() -> None:
    """Python flushes standard output at exit, which could block or fail a second time."""
    if sys.stdout is sys.__stdout__ and sys.stdout is not None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

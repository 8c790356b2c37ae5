"""A view's schedule as a job: one to run here, and a file for `pagebase run`.

The job is not read from that file, so nothing in a schedule can name a variable of the server's
environment or one of its files.
"""

from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from lxml import etree
from lxml.builder import E

from pagebase.errors import NotFoundError, UsageError
from pagebase.jobs.job import CrawlStep, Expression, Job
from pagebase.jobs.notify.recipients import Recipient
from pagebase.jobs.view_schedule import ViewSchedule
from pagebase.rows.formats.cells import cell_text
from pagebase.rows.items import from_python
from pagebase.store.catalog.views import View
from pagebase.views.library.currency import names_behind
from pagebase.views.library.files import file_text


def job_of(view: str, plan: ViewSchedule, recipient: Recipient | None) -> Job:
    source = CrawlStep(
        name=view,
        line=0,
        collection=plan.collection,
        starts=tuple(plan.urls),
        options=_options(plan) | {"allow_host": plan.allow_host, "form": {}},
        follow=tuple(Expression.of_xpath(rule, 0) for rule in plan.follow),
        keep=Expression.of_xpath(plan.keep, 0) if plan.keep else None,
    )
    return Job(
        file=Path(),
        name=view,
        line=0,
        database=Path(),
        sources=(source,),
        views={},
        variables=plan.variables,
        collection=plan.run_on,
        recipients=(recipient,) if recipient else (),
    )


def job_text(name: str, plan: ViewSchedule, library: Mapping[str, View], notifies: bool) -> str:
    """It holds the view and those that it reads, so it also runs in a new database."""
    options = {"collection": plan.collection} | _options(plan)
    timing = {"every": plan.every, "cron": plan.cron, "timezone": plan.cron and plan.timezone}
    source = E.source(
        _attributes(options),
        *map(E.start, plan.urls),
        *map(E.follow, plan.follow),
        *map(E.keep, filter(None, [plan.keep])),
        *(E("allow-host", host) for host in plan.allow_host),
    )
    job = E.job(
        {"name": name},
        etree.Comment(
            ' This makes a database beside it. For another, give <job> database="PATH". '
        ),
        source,
        *(_view(each, name, plan, library) for each in reversed(names_behind(name, library))),
        *(E.variable(value, name=variable) for variable, value in plan.variables.items()),
        E.schedule(_attributes(timing)),
    )
    if notifies:
        element = f'<notify to="${{NOTIFY_URL}}" on="{" ".join(plan.notify_on)}"/>'
        job.append(etree.Comment(f" To be notified, set NOTIFY_URL and add: {element} "))
    return str(etree.tostring(job, encoding="unicode", pretty_print=True))


def _view(name: str, job: str, plan: ViewSchedule, library: Mapping[str, View]) -> Any:
    if name not in library:
        raise NotFoundError(f"there is no view {name!r}, which {job!r} reads")
    if library[name].modules:
        raise UsageError(f"the view {name!r} imports modules, which a job's file cannot hold")
    text = f"\n{file_text(library[name])}"
    attributes = _attributes({"collection": plan.run_on} if name == job else {"name": name})
    return E.view(text if "]]>" in text else etree.CDATA(text), attributes)


def _options(plan: ViewSchedule) -> dict[str, Any]:
    names = ("max_pages", "depth", "delay", "new_only", "assets")
    options = {name: getattr(plan, name) for name in names}
    if not (plan.follow or plan.keep) and plan.depth is None:
        options["depth"] = plan.max_pages  # With no rule at all, a job takes only its start pages.
    return {name: it for name, it in options.items() if it is not None and it is not False}


def _attributes(values: Mapping[str, object]) -> dict[str, str]:
    return {name.replace("_", "-"): _text(it) for name, it in values.items() if it is not None}


def _text(value: object) -> str:
    return cell_text(from_python(Decimal(str(value)) if isinstance(value, float) else value))

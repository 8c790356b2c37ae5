"""Vacancies and events as career pages and calendars show them."""

from datetime import date

import pytest

from pagebase import Database
from tests.learn.extract.pages import by_url, declaring, page, store

NO_ROW = None
JUNE = date(2027, 6, 12)
WHERE = "<p>Where: Town Hall</p><a href=/t>Get tickets</a>"
APPLY = "<p>Company: Crust Ltd</p><p>Location: Leeds</p><a href=/a>Apply now</a>"


def event(markup, lang="en", **wanted):
    return page(markup, "Jazz night", lang), wanted


def dated(markup, **wanted):
    return event(f"<p>Date: 12 June 2027</p>{markup}{WHERE}", **wanted)


def declared_event(**more):
    given = {"name": "Jazz night", "startDate": "2027-06-12T20:00:00+02:00"} | more
    return declaring(type="Event", **given)


def declared_job(**more):
    return declaring(type="JobPosting", title="Baker", hiringOrganization="Crust Ltd", **more)


def rows_of(thing, facts):
    return "".join(
        f'<div class="row"><a href="/{n}">{thing} {n}</a>{facts.format(n)}</div>'
        for n in (1, 2, 3, 4)
    )


EVENTS = {
    "declared-free": event(declared_event(offers={"price": 0}), price=0, start=JUNE),
    "declared-as-free": event(declared_event(offers={"price": "Free"}), price=0),
    "accessible": event(declared_event(isAccessibleForFree=True), price=0),
    "declared-zero-and-shown": event(
        f"{declared_event(offers={'price': 0})}<p>Tickets: £15</p>", price=15
    ),
    "online": event(
        declared_event(location={"type": "VirtualLocation", "url": "https://a.test"}), venue=None
    ),
    "free": dated("<p>Admission: Free</p>", price=0),
    "free-alone": dated("<p>Free entry</p>", price=0),
    "frei": dated("<p>Eintritt frei</p>", price=0),
    "free-parking": dated("<p>Free parking</p>", price=None),
    "free-for-some": dated("<p>Tickets: £15</p><p>Under 5s: <b>Free</b></p>", price=15),
    "cheapest": dated("<p>Tickets: £15 – £40</p>", price=15),
    "hosted": dated("<p>Hosted by Leeds Jazz Club</p>", organizer="Leeds Jazz Club"),
    "time-element": event(f'<time datetime="2027-06-12T20:00">Sat 8pm</time>{WHERE}', start=JUNE),
    "bare-date": event(f"<p>Saturday, June 12, 2027</p><p>7:30 PM</p>{WHERE}", start=JUNE),
    "hours": event(f"<p>When: June 12, 2027 @ 7:00 pm - 10:00 pm</p>{WHERE}", start=JUNE),
    "days": event(f"<p>When: 12–14 June 2027</p>{WHERE}", start=JUNE),
    "days-month-first": event(f"<p>Dates: June 12-14, 2027</p>{WHERE}", start=JUNE),
    "months": event(f"<p>When: 12 June – 3 July 2027</p>{WHERE}", start=JUNE),
    "two-dates": event(f"<p>Datum: 12.06.2027 - 14.06.2027</p>{WHERE}", "de", start=JUNE),
    "posted": event(
        '<p>Posted on <time datetime="2027-01-02">2 Jan</time></p>'
        f"<p>When: 12 June 2027</p>{WHERE}",
        start=JUNE,
    ),
    "calendar/events/june": (
        page(rows_of("Gig", "<p>Date: {} June 2027</p>" + WHERE), "What's on"),
        NO_ROW,
    ),
    "new-year": event(f"<p>When: 30 Dec – 2 Jan 2028</p>{WHERE}", start=date(2027, 12, 30)),
    "section/events/": (
        page(declared_event(location="Hall") + "<p>Jazz night</p><p>Hall</p>" * 20, "Events"),
        NO_ROW,
    ),
    "declaring-calendar": (
        page("".join(declared_event(name=f"Gig {n}") for n in (1, 2)), "What's on"),
        NO_ROW,
    ),
    "news": (
        page('<time datetime="2027-06-12">Today</time><p>Location: Leeds</p>', "Fire"),
        NO_ROW,
    ),
}
JOBS = {
    "no-heading": (
        "<title>Find jobs - Night Baker Jobs in Leeds, Yorkshire - Board</title>"
        f"<table><tr><td><b>Night Baker</b></table>{APPLY}",
        {"title": "Night Baker", "employer": "Crust Ltd"},
    ),
    "labelled-title": (
        f"<title>Crust careers</title><p>Job title: Baker</p>{APPLY}",
        {"title": "Baker"},
    ),
    "general-heading": (page(f"<p>Position: Baker</p>{APPLY}", "Job details"), {"title": "Baker"}),
    "only-declared": (
        f"<title>Careers</title>{declared_job()}<div id=app></div>",
        {"title": "Baker"},
    ),
    "declared-under-careers": (
        page(f"{declared_job()}<h2>Baker</h2>", "Careers"),
        {"title": "Baker"},
    ),
    "remote": (
        page(declared_job(jobLocationType="TELECOMMUTE"), "Baker"),
        {"location": "TELECOMMUTE"},
    ),
    "no-pay": (
        page(
            declared_job(baseSalary={"currency": "GBP", "value": {"value": 0, "unitText": "YEAR"}}),
            "Baker",
        ),
        {"salary": None},
    ),
    "board/jobs/123": (
        page(
            '<span class="company-name">at Crust Ltd</span><div class="location">Leeds</div>'
            "<p>£24,000 - £26,000 a year</p><p>Full-time</p><a href=#app>Apply for this job</a>",
            "Baker",
        ),
        {
            "employer": "Crust Ltd",
            "location": "Leeds",
            "salary": "£24,000 - £26,000 a year",
            "employment": "Full-time",
        },
    ),
    "german": (
        page(
            "<dl><dt>Standort<dd>Köln<dt>Anstellungsart<dd>Vollzeit</dl><h2>Ihre Aufgaben</h2>",
            "Bäcker (m/w/d)",
            "de",
        ),
        {"title": "Bäcker (m/w/d)", "location": "Köln", "employment": "Vollzeit"},
    ),
    "vacancies/jobs/leeds": (
        page(rows_of("Baker", APPLY.replace("Crust", "Crust{}")), "Jobs in Leeds"),
        NO_ROW,
    ),
    "contact": (page("<p>Company: Crust Ltd</p><p>Address: 1 High Street</p>", "Contact"), NO_ROW),
}
CASES = {"events": EVENTS, "jobs": JOBS}


def url_of(vocabulary, name):
    host, _, path = name.partition("/")
    return f"https://{host}.{vocabulary}.test/{path or 'a'}"


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder, found = tmp_path_factory.mktemp("notices"), {}
    with Database(folder / "notices.pb") as db:
        for vocabulary, cases in CASES.items():
            pages = {url_of(vocabulary, name): html for name, (html, _) in cases.items()}
            store(db, folder, pages, collection=vocabulary)
            found |= by_url(db.extract(vocabulary, collection=vocabulary))
    return found


@pytest.mark.parametrize(("vocabulary", "name"), [(it, name) for it in CASES for name in CASES[it]])
def test_a_page_gives_what_a_visitor_reads(rows, vocabulary, name):
    row, wanted = rows.get(url_of(vocabulary, name)), CASES[vocabulary][name][1]
    assert (row and {column: row[column] for column in wanted or row}) == wanted

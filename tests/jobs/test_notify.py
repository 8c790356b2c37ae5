import email
import email.policy
import json
import socket

import pytest
from aiosmtpd.controller import Controller
from click.testing import CliRunner

from pagebase import ChecksFailedError, QueryError, UsageError
from pagebase.cli import main

RULE = "//li ! map { 'sku': string(@id), 'price': xs:decimal(b) }"


@pytest.fixture
def prices(db, tmp_path):
    """Stores a page of these prices. The view `prices` has had its first run."""

    def put(**prices):
        page = tmp_path / "shop.html"
        page.write_text("".join(f"<li id={sku}><b>{it}</b>" for sku, it in prices.items()))
        db.add(page)

    put(a=4, b=5, c=6)
    db.view_save("prices", RULE, key="sku")
    db.view_run("prices")
    return put


class Hook:
    def __init__(self, site):
        self.site, self.status, self.heard = site, 200, []
        self.url = site.url.replace("http", "json") + "/hook"
        site.routes["/hook"] = self.hear

    def hear(self, request):
        if self.status == 200:
            self.heard.append(json.loads(request.body))
        return self.status

    def take(self):
        heard, self.heard = self.heard, []
        return [(each["title"], each["message"]) for each in heard]


@pytest.fixture
def hook(other):
    return Hook(other)


def test_a_change_is_told_once(db, prices, hook):
    db.view_run("prices", notify=hook.url)
    assert hook.take() == []
    prices(a="3.5", b=5, d=7)
    db.view_run("prices")  # A run that tells nobody hides nothing.
    db.view_run("prices", notify=hook.url)
    db.view_run("prices", notify=hook.url)
    assert hook.take() == [
        (
            "prices: 1 added, 1 removed, 1 changed",
            "sku=a: price 4 → 3.5\nadded sku=d: price=7\nremoved sku=c: price=6",
        )
    ]


def test_a_lasting_failure_is_told_once_and_so_is_recovery(db, prices, hook):
    for rest in ({"a": 4}, {"b": 5}):
        prices(**rest)
        with pytest.raises(ChecksFailedError):
            db.view_run("prices", notify=hook.url)
    [(title, body)] = hook.take()
    assert (title, "fell from 3 to 1" in body) == ("prices failed", True)
    prices(a="sold out")
    with pytest.raises(QueryError):
        db.view_run("prices", notify=hook.url)
    assert "sold out" in hook.take()[0][1]
    prices(a=4, b=5, c=9)
    db.view_run("prices", notify=hook.url)
    db.view_run("prices", notify=hook.url)
    assert hook.take() == [("prices works again: 1 changed", "sku=c: price 6 → 9")]


def test_an_unsent_message_is_reported_and_sent_next_time(db, prices, hook, tmp_path):
    url = hook.url.replace("//", "//me:${HOOK_PASSWORD}@")
    line = ["export", str(db.path), "prices", str(tmp_path / "out.csv"), "--notify", url]
    hook.status = 401
    prices(a=3, b=5, c=6)
    done = CliRunner().invoke(main, line, env={"HOOK_PASSWORD": "wr@ng/s3cret"})
    assert (done.exit_code, "a,3" in (tmp_path / "out.csv").read_text()) == (1, True)
    assert "could not notify JSON at 127.0.0." in done.stderr
    assert "401" in done.stderr
    stored = b"".join(file.read_bytes() for file in db.path.iterdir() if file.is_file())
    assert b"s3cret" not in stored + done.stderr_bytes
    hook.status = 200
    prices(a=3, b=5, c=7)
    for _ in range(2):
        assert CliRunner().invoke(main, line, env={"HOOK_PASSWORD": "right"}).exit_code == 0
    [(_, body)] = hook.take()
    assert body == (
        "sku=c: price 6 → 7\n\nNot delivered earlier: prices: 1 changed\nsku=a: price 4 → 3"
    )


def test_wrong_usage_tells_nobody_and_shows_no_secret(db, prices, hook):
    with pytest.raises(UsageError, match="plain webhook") as refusal:
        db.view_run("prices", notify="nothing://s3cret")
    assert "s3cret" not in str(refusal.value)
    with pytest.raises(UsageError, match="recorded run"):
        db.view_run("prices", notify=hook.url, record=False)
    assert len(db.view_runs("prices")) == 1


class Mailbox:
    def __init__(self):
        self.mails = []

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def mailbox():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(Mailbox(), hostname="127.0.0.1", port=port, ready_timeout=60)
    server.start()
    server.handler.url = f"mailto://127.0.0.1:{port}?from=job@shop.example&amp;to=me@shop.example"
    yield server.handler
    server.stop()


def test_a_job_mails_changes_as_text_and_posts_failures(db, site, write_job, mailbox, hook):
    job = write_job(
        '<record path="//li"/><field name="sku" path="@id"/><field name="name" path="."/>',
        f'<key>sku</key><notify to="{mailbox.url}" on="change"/>'
        f'<notify to="{hook.url}" on="failure"/>',
    )
    site.routes["/"] = "<li id=a>Tea<li id=b>Cup"
    db.run(job)
    site.routes["/"] = "<meta charset=utf-8><li id=a>&lt;img src=x&gt; @everyone 茶<li id=b>Cup"
    said = CliRunner().invoke(main, ["run", str(job)]).stderr
    assert "2 rows, 1 changed since run 1\n  sku=a: name Tea → <img src=x>" in said
    site.routes["/"] = 500
    with pytest.raises(ChecksFailedError):
        db.run(job)
    [mail] = mailbox.mails
    assert mail["Subject"] == "shop: 1 changed"
    assert mail.get_content_type() == "text/plain"
    assert mail.get_content().strip() == "sku=a: name Tea → <img src=x> @\u200beveryone 茶"
    assert [title for title, _ in hook.take()] == ["shop failed"]

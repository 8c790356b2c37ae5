"""Tells people what a run changed, or why it failed.

A message is kept before it is sent and dropped afterwards, so a kill may repeat one but loses none.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from pagebase.errors import PagebaseError, StoreError
from pagebase.jobs.notify import messages
from pagebase.jobs.notify.messages import Message
from pagebase.jobs.notify.recipients import Recipient
from pagebase.rows.spool import batches_of
from pagebase.store import disk
from pagebase.store.catalog import notices, runs
from pagebase.store.catalog.notices import Subscription, Told
from pagebase.store.store import Store
from pagebase.views.diff import Changes
from pagebase.views.runs import history
from pagebase.views.runs.run import Run

_MOST_UNSENT = 100


class Notifier:
    """Work within `watching` sets `run` once it has a good one, and lists `errors` that it goes
    on after. Afterwards `unsent` says which messages have to wait."""

    def __init__(
        self,
        store: Store,
        recipients: Sequence[Recipient],
        view: str,
        variables: Mapping[str, object] | None = None,
        collection: str | None = None,
    ) -> None:
        self._store = store
        self._recipients = recipients
        self._view = view
        self._series = json.dumps([variables or {}, collection], sort_keys=True, default=str)
        self.run: Run | None = None
        self.errors: list[PagebaseError] = []
        self.unsent: tuple[str, ...] = ()

    @contextmanager
    def watching(self) -> Iterator["Notifier"]:
        try:
            yield self
        except PagebaseError as error:
            self.errors.append(error)
            try:
                self._tell_all()
            except StoreError as second:
                self.unsent = (f"no message was sent: {second}",)
            error.unsent = self.unsent
            raise
        self._tell_all()

    def _tell_all(self) -> None:
        identities = [each.identity for each in self._recipients]
        for place, recipient in enumerate(self._recipients):
            # Two tokens may look alike once they are masked.
            identity = f"{recipient.identity}-{identities[:place].count(recipient.identity)}"
            subscription = Subscription(self._view, self._series, identity)
            with disk.named_lock(self._store.folder, "jobs/notices"):
                self._tell(recipient, subscription)

    def _tell(self, recipient: Recipient, subscription: Subscription) -> None:
        with self._store.snapshot() as snapshot:
            told = notices.told(snapshot.select, subscription)
        kinds = [kind for error in self.errors for kind in messages.kinds_of(error)]
        new = self._messages(recipient, told, kinds)
        unsent = [*told.unsent, *map(list, new)][-_MOST_UNSENT:]
        run = max(told.run or 0, self.run.provenance.record.id if self.run else 0)
        told = Told(run or None, sorted({*told.failures, *kinds}) if kinds else [], unsent)
        self._keep(subscription, told)
        if not unsent:
            return
        message = messages.joined([Message(*each) for each in unsent])
        if cause := recipient.send(*message, is_failure=bool(kinds)):
            later = "it will be sent with the next run"
            self.unsent += (f"could not notify {recipient.name}: {cause}; {later}",)
        else:
            self._keep(subscription, told._replace(unsent=[]))

    def _messages(self, recipient: Recipient, told: Told, kinds: list[str]) -> Iterator[Message]:
        """One at most."""
        wants_failures = "failure" in recipient.on
        changes = self._changes(told) if "change" in recipient.on else Changes()
        if wants_failures and not set(kinds) <= set(told.failures):
            failure = messages.of_failure(self._view, self.errors)
            also = f"\n\n{messages.of_changes(self._view, changes, False).body}" if changes else ""
            yield failure._replace(body=failure.body + also)
        elif (is_recovery := wants_failures and bool(told.failures) and not kinds) or changes:
            yield messages.of_changes(self._view, changes, is_recovery)

    def _changes(self, told: Told) -> Changes:
        """Since the run that the recipient knows, so that a run without it hides nothing."""
        if (run := self.run) is None or (told.run or 0) >= run.provenance.record.id:
            return Changes()
        with self._store.snapshot() as snapshot:
            previous = runs.by_number(snapshot.select, run.view, run.previous)
            known = (runs.by_id(snapshot.select, told.run), previous)
            if not (earlier := next((each for each in known if each and each.has_rows), None)):
                return Changes()
            before = history.batches_of_run(snapshot.select, earlier)
            return Changes(before, batches_of(run.stream), run.key)

    def _keep(self, subscription: Subscription, told: Told) -> None:
        with self._store.catalog.writing() as connection:
            notices.put(connection, subscription, told)

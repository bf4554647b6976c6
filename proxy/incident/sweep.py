"""Screens what a backend holds already: memories older than the firewall, or written around it."""

import asyncio
import time
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import msgspec
from msgspec import Struct

from memsieve.proxy.audit.hashing import digest
from memsieve.proxy.audit.records import ItemRecord
from memsieve.proxy.exchange import Refusal, Request
from memsieve.proxy.gateway import holding
from memsieve.proxy.gateway.screening import REVOKED, STOPPED, Judged
from memsieve.proxy.gateway.transit import Transit
from memsieve.proxy.incident import review, rewrites
from memsieve.proxy.incident.acts import Operator, pipeline_named
from memsieve.proxy.incident.bookmarks import Bookmarks
from memsieve.proxy.incident.holdings import Holdings, Page, Shelf, Stored, all_holdings, endless
from memsieve.proxy.incident.quarantine import QuarantineFull
from memsieve.proxy.incident.releasing import perform
from memsieve.proxy.service import Service
from memsieve.rules.verdict import Action

_SAVE_SECONDS = 2
_CHANGED = ("redacted", "quarantined")

Progress = Callable[[str, int], None]
"""Told a backend's name, and how many of its memories have been screened."""


class Finding(Struct):
    id: str | None
    subjects: tuple[str, ...]
    action: Action
    rules: list[str]
    done: str = ""
    """With `apply`: redacted, quarantined, queued (and left in place), or why it was left."""


class Report(Struct):
    backend: str
    tenant: str = "default"
    screened: int = 0
    findings: list[Finding] = []
    notes: list[str] = []
    complete: bool = False


class _Bookmark(Struct):
    report: Report
    finished: set[bytes] = set()
    places: dict[bytes, Any] = {}


async def sweep(
    service: Service,
    by: Operator,
    *,
    apply: bool = False,
    backend: str | None = None,
    restart: bool = False,
    progress: Progress | None = None,
) -> list[Report]:
    """Goes on where the last one with this policy was interrupted, unless told to `restart`."""
    chosen = backend and pipeline_named(service, backend)
    bookmarks = await asyncio.to_thread(Bookmarks, service.ledger)
    return [
        await _Sweep(service, holdings, by, apply, bookmarks, progress).run(restart)
        for holdings in all_holdings(service, by)
        if not chosen or holdings.pipeline is chosen
    ]


class _Sweep:
    def __init__(
        self,
        service: Service,
        holdings: Holdings,
        by: Operator,
        apply: bool,
        bookmarks: Bookmarks,
        progress: Progress | None,
    ) -> None:
        self._service, self._holdings, self._by, self._apply = service, holdings, by, apply
        self._bookmarks, self._progress = bookmarks, progress
        self._pipeline, self._policy = holdings.pipeline, service.live.policy
        self._backend, self._tenant = self._pipeline.settings.name, holdings.principal.tenant
        self._name = f"{self._backend} {self._tenant} {apply} {self._policy.digest}"
        self._mark = _Bookmark(Report(self._backend, self._tenant))
        self._seen: set[int] = set()
        self._findings: dict[int, Finding] = {}
        self._saved = time.monotonic()

    async def run(self, restart: bool) -> Report:
        if not self._holdings.can_list():
            self._mark.report.notes.append("its profile cannot list what it holds")
            return self._mark.report
        if not restart and (saved := await asyncio.to_thread(self._bookmarks.load, self._name)):
            self._mark = msgspec.msgpack.decode(saved, type=_Bookmark)
            self._mark.report.notes = [f"resumed after {self._mark.report.screened:,} memories"]
        report = self._mark.report
        try:
            async for shelf in self._holdings.shelves():
                await self._sweep_shelf(shelf)
            report.complete = True
        except (Refusal, QuarantineFull) as error:
            report.notes.append(f"stopped: {error}; sweep again to go on from here")
        finally:
            # Not on a thread: this must also happen when the task is cancelled.
            if report.complete:
                self._bookmarks.drop(self._name)
            else:
                self._save()
        if self._holdings.cut_short:
            report.notes.append("a listing gave as many items as it can; it may have more")
        counts = f"{report.screened} screened, {len(report.findings)} flagged"
        summary = Operator(self._by.name, "; ".join(filter(None, (self._by.reason, counts))))
        await self._service.log.record(
            summary.act("sweep", tenant=self._tenant, backend=self._backend)
        )
        return report

    async def _sweep_shelf(self, shelf: Shelf) -> None:
        first = self._holdings.request(shelf.listing, {**shelf.values, "next": shelf.start})
        mark, name = self._mark, digest((first.path, first.query, first.body))
        place, previous = mark.places.get(name, shelf.start), None
        while name not in mark.finished and (page := await self._holdings.page(shelf, place)):
            listed = [stored.identity for stored in page.items]
            if listed and listed == previous:
                raise endless(shelf.listing)
            # A change may shift the items after it forward, so the same place is read again.
            if await self._sweep_page(page):
                continue
            place, previous, mark.places = page.following, listed, {name: page.following}
            if place is None:
                mark.finished.add(name)
            if time.monotonic() - self._saved > _SAVE_SECONDS:
                await asyncio.to_thread(self._save)

    async def _sweep_page(self, page: Page) -> bool:
        """Whether it changed the backend."""
        report, holdings = self._mark.report, self._holdings
        originals = {s.entry: deepcopy(s.entry.root) for s in page.items} if self._apply else {}
        marks = {s.entry: hash((id(s.kind), s.identity)) for s in page.items}
        screened = await asyncio.to_thread(
            self._pipeline.screener.response,
            *(self._policy, holdings.principal, page.routing, page.reading),
        )
        verdicts = {judged.entry: judged for judged in screened.items}
        changed = False
        for stored in page.items:
            judged, mark = verdicts[stored.entry], marks[stored.entry]
            action = judged.verdict.action
            if mark in self._seen:
                earlier = self._findings.get(mark)
                if earlier and earlier.done == "redacted" and action is Action.REDACT:
                    earlier.done = "left: an update does not reach all that needs redaction"
                continue
            if action is not Action.ALLOW:
                item = stored.entry.item
                rules = sorted({m.rule for m in judged.verdict.matches if not m.observed})
                finding = Finding(item.id, item.subjects, action, rules)
                if self._apply:
                    finding.done = await self._act(page, stored, judged, originals[stored.entry])
                    changed |= finding.done in _CHANGED
                self._findings[mark] = finding
                report.findings.append(finding)
            self._seen.add(mark)
            report.screened += 1
        if self._progress:
            self._progress(self._backend, report.screened)
        return changed

    async def _act(self, page: Page, stored: Stored, judged: Judged, original: Any) -> str:
        kind, holdings = stored.kind, self._holdings
        if REVOKED in judged.verdict.matches:
            return "left: it is revoked, which must stay possible to undo"
        stopped = judged.verdict.action in STOPPED
        remove = kind.set_aside or kind.delete
        if stopped and not (remove and kind.restore):
            await self._hold(page, judged, None)
            return "queued"
        if not (call := remove if stopped else kind.update):
            return "left: its profile has no update"
        if await self._has_changed(stored, original):
            return "left: it changed during the sweep"
        if (before := judged.unredacted) and (after := judged.fingerprint):
            place = self._tenant, self._backend, stored.entry.item
            await self._service.log.record(rewrites.act(self._by, *place, before, after))
        # As it was, so that the pipeline redacts it and so knows to renew its vector.
        write = holdings.request_on(stored, call, original)
        # Held first, so that at no moment is the memory nowhere.
        restore = holdings.request_on(stored, kind.restore) if stopped and kind.restore else None
        held = await self._hold(page, judged, restore) if restore else None
        outcome, detail = await perform(self._pipeline, write)
        if outcome == "stored":
            return "quarantined" if held else "redacted"
        if held and outcome != "unknown":
            why = Operator(self._by.name, "it could not be taken out of its backend")
            await review.reject(self._service, [held], why)
        return f"left: {detail}"

    async def _has_changed(self, stored: Stored, original: Any) -> bool:
        item, path = stored.entry.item, stored.entry.traits.text
        if not (item.id and path and (now := await self._holdings.fetch(item.id, item.subjects))):
            return False
        entry = now.items[0].entry
        return bool((entry.traits.text or path).get(entry.root) != path.get(original))

    async def _hold(self, page: Page, judged: Judged, restore: Request | None) -> str:
        item, verdict = judged.entry.item, judged.verdict
        record = ItemRecord(
            item.id, item.subjects, judged.fingerprint, verdict.action, verdict.matches
        )
        act = self._by.act("sweep", [record], tenant=self._tenant, backend=self._backend)
        listing = Request(self._holdings.principal, "GET", "/")
        transit = Transit(
            listing, self._backend, self._policy, page.routing, item.channel, id=act.id
        )
        held = holding.pack(transit, [judged], restore)
        act.action, act.rules, act.policy = Action.QUARANTINE, held.rules, self._policy.digest
        await self._service.log.record(act, [held])
        return held.id

    def _save(self) -> None:
        self._bookmarks.save(self._name, msgspec.msgpack.encode(self._mark))
        self._saved = time.monotonic()

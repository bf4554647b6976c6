"""What the holder of a token can do. Each operation's role is stated here and nowhere else."""

import asyncio
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from typing import NamedTuple

import msgspec
from msgspec import Struct

from memsieve.proxy.admin import requests
from memsieve.proxy.admin.requests import Given, check
from memsieve.proxy.admin.settings import Role
from memsieve.proxy.admin.tokens import Holder
from memsieve.proxy.audit import query, verify
from memsieve.proxy.audit.entries import Entry
from memsieve.proxy.audit.export import FORMATS
from memsieve.proxy.db import DatabaseError
from memsieve.proxy.exchange import Refusal
from memsieve.proxy.incident import erasure, releasing, review, revocation, sweep, trace
from memsieve.proxy.incident.acts import Operator
from memsieve.proxy.incident.memories import Memory
from memsieve.proxy.incident.quarantine import State
from memsieve.proxy.service import Service
from memsieve.rules.errors import UserError
from memsieve.rules.yamlfile import Strict

_EXPORTS = {
    "jsonl": ("jsonl", "application/x-ndjson"),
    "csv": ("csv", "text/csv"),
    "ocsf": ("ocsf.jsonl", "application/x-ndjson"),
}


class Download(NamedTuple):
    name: str
    content_type: str
    chunks: Iterator[bytes]
    """Asking for the next one may block."""


class Decisions(Struct):
    decisions: list[Entry]
    next: str | None
    """The next page's `before`."""


class Queue(Struct):
    items: list[review.Case]
    counts: dict[State, int]
    next: str | None


class Verified(Struct):
    intact: bool
    problems: list[str]
    rows: dict[str, int]


class Preview(Struct):
    memories: list[Memory]
    spared: list[Memory]
    notes: list[str]
    digest: str


class Revoked(Struct):
    id: str
    revoked: int


@dataclass(frozen=True, slots=True)
class Desk:
    service: Service
    holder: Holder

    def require(self, role: Role) -> None:
        if not self.holder.role.covers(role):
            message = f"this takes the role {role}, and your token's role is {self.holder.role}"
            raise Refusal(403, "forbidden", message)

    async def decisions(self, given: Given) -> Decisions:
        asked = self._admit(Role.VIEWER, given, requests.Decisions)
        found = await asyncio.to_thread(
            query.page, self.service.ledger, asked.filter, after=asked.before, limit=asked.limit + 1
        )
        page = found[: asked.limit]
        return Decisions(page, page[-1].id if found[asked.limit :] else None)

    async def decision(self, given: Given) -> Entry:
        id = self._admit(Role.VIEWER, given, requests.One).id
        if entry := await asyncio.to_thread(query.get, self.service.ledger, id):
            return entry
        raise Refusal(404, "not_found", f"no decision has the id {id}")

    async def export(self, given: Given) -> Download:
        asked = self._admit(Role.VIEWER, given, requests.Export)
        header, encode = FORMATS[asked.format]
        rows = map(encode, query.stream(self.service.ledger, asked.filter))
        suffix, content_type = _EXPORTS[asked.format]
        return Download(_file_name("decisions", suffix), content_type, chain([header], rows))

    async def verify(self, given: Given) -> Verified:
        self._admit(Role.VIEWER, given, requests.Nothing)
        report = await asyncio.to_thread(verify.verify, self.service.ledger)
        return Verified(not report.problems, report.problems, report.rows)

    async def counts(self) -> dict[State, int]:
        return await asyncio.to_thread(self.service.log.quarantine.counts)

    async def queue(self, given: Given) -> Queue:
        asked = self._admit(Role.VIEWER, given, requests.Queue)
        found = await review.queue(self.service, **dict(asked) | {"limit": asked.limit + 1})
        page = found[: asked.limit]
        return Queue(page, await self.counts(), page[-1].id if found[asked.limit :] else None)

    async def show(self, given: Given) -> review.Case:
        id = self._admit(Role.REVIEWER, given, requests.One).id
        try:
            return await review.show(self.service, id)
        except DatabaseError:
            raise
        except UserError as error:
            raise Refusal(404, "not_found", str(error)) from None

    async def release(self, given: Given) -> list[review.Settled]:
        asked = self._admit(Role.REVIEWER, given, requests.Release)
        return await releasing.release(
            self.service, asked.id, self._by(asked), redacted=asked.redacted, again=asked.again
        )

    async def reject(self, given: Given) -> list[review.Settled]:
        asked = self._admit(Role.REVIEWER, given, requests.Reject)
        return await review.reject(self.service, asked.id, self._by(asked))

    async def trace(self, given: Given) -> trace.Trace:
        """Closed to viewers even without its texts, since it confirms a guessed one."""
        asked = self._admit(Role.REVIEWER, given, requests.Tracing)
        return await trace.trace(self.service, asked.what, hops=asked.hops, limit=asked.limit)

    async def report(self, given: Given) -> Download:
        from memsieve.proxy.console.report import write_report

        asked = self._admit(Role.REVIEWER, given, requests.Reporting)
        page = await write_report(self.service, self.holder.name, **dict(asked))
        return Download(_file_name("report", "html"), "text/html", iter([page]))

    async def preview(self, given: Given) -> Preview:
        plan = await self._plan(self._admit(Role.REVIEWER, given, requests.Selecting))
        return Preview(plan.memories, plan.spared, plan.notes, _digest(plan))

    async def revoke(self, given: Given) -> Revoked:
        asked = self._admit(Role.ADMIN, given, requests.Revoke)
        plan = await self._plan(asked)
        if asked.digest not in (None, _digest(plan)):
            raise Refusal(409, "stale_preview", "the memories have changed; preview them again")
        id = await revocation.revoke(self.service, plan, self._by(asked))
        return Revoked(id, len(plan.memories))

    async def in_force(self, given: Given) -> list[revocation.Standing]:
        self._admit(Role.VIEWER, given, requests.Nothing)
        return await revocation.in_force(self.service)

    async def undo(self, given: Given) -> None:
        asked = self._admit(Role.ADMIN, given, requests.Undo)
        await revocation.undo(self.service, asked.id, self._by(asked))

    async def freeze(self, given: Given) -> None:
        asked = self._admit(Role.ADMIN, given, requests.Freeze)
        await revocation.freeze(self.service, asked.agent, self._by(asked))

    async def unfreeze(self, given: Given) -> None:
        asked = self._admit(Role.ADMIN, given, requests.Freeze)
        await revocation.unfreeze(self.service, asked.agent, self._by(asked))

    async def preview_erasure(self, given: Given) -> dict[str, int | None]:
        asked = self._admit(Role.ADMIN, given, requests.Subject)
        return await erasure.preview(self.service, asked.subject, asked.tenant)

    async def erase(self, given: Given) -> erasure.Receipt:
        asked = self._admit(Role.ADMIN, given, requests.Erase)
        return await erasure.erase(self.service, asked.subject, self._by(asked), asked.tenant)

    async def sweep(self, given: Given) -> list[sweep.Report]:
        asked = self._admit(Role.ADMIN, given, requests.Sweep)
        options = asked.model_dump(exclude={"reason"})
        return await sweep.sweep(self.service, self._by(asked), **options)

    def _admit[M: Strict](self, role: Role, given: Given, model: type[M]) -> M:
        self.require(role)
        return check(given, model)

    def _by(self, act: requests.Act) -> Operator:
        return Operator(self.holder.name, act.reason)

    async def _plan(self, asked: requests.Selecting) -> revocation.Plan:
        selection = revocation.Selection(
            memories=asked.memory,
            text=asked.text,
            agent=asked.agent,
            episode=asked.episode,
            since=asked.since,
            until=asked.until,
            cascade=asked.cascade,
            by_order=asked.by_order,
        )
        return await revocation.plan(self.service, selection)


def _digest(plan: revocation.Plan) -> str:
    return hashlib.sha256(b"".join(sorted(map(msgspec.json.encode, plan.targets)))).hexdigest()


def _file_name(kind: str, suffix: str) -> str:
    return f"memsieve-{kind}-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.{suffix}"

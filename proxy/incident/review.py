"""The review queue: held items as a reviewer may see them, and their rejection."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby, pairwise
from typing import Any, Literal

from msgspec import Struct, json

from memsieve.proxy.audit import query
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.records import Decision, ItemRecord, is_id, time_of
from memsieve.proxy.audit.vault import Opener
from memsieve.proxy.db import portions
from memsieve.proxy.exchange import Refusal, Request
from memsieve.proxy.incident.acts import Operator, operator_principal
from memsieve.proxy.incident.quarantine import Held, Origin, Payload, State
from memsieve.proxy.service import Service
from memsieve.proxy.store.api import SHARED_REVIEW, Vetoed
from memsieve.rules.errors import UserError
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Match

_USUAL_RELEASE = timedelta(seconds=2)


class Piece(Struct):
    text: str
    rules: Sequence[str] = ()
    """Those that flagged it."""


class Marked(Struct):
    """One string of an item, in pieces."""

    name: str
    pieces: list[Piece]


class Case(Struct, kw_only=True):
    """A held item less its request, whose headers may hold the caller's credential."""

    id: str
    time: datetime
    state: State
    origin: Origin
    decision_id: str
    principal: str
    tenant: str
    backend: str
    subjects: tuple[str, ...]
    item_id: str | None
    rules: Sequence[str]
    operation: str | None = None
    """What a release would perform, which may be a delete. None if retention took the decision."""
    route: str | None = None
    partition: str | None = None
    fields: Sequence[Marked] = ()
    matches: Sequence[Match] = ()


class Settled(Struct):
    id: str
    result: Literal["released", "rejected", "skipped", "failed", "unknown"]
    detail: str = ""


async def queue(service: Service, **filters: Any) -> list[Case]:
    """Newest first, without their text. The filters are those of `Quarantine.page`."""
    items = await asyncio.to_thread(service.log.quarantine.page, **filters)
    return await asyncio.to_thread(_cases, service.ledger, items)


async def show(service: Service, id: str) -> Case:
    if not (held := await find(service, id)):
        raise UserError(f'no held item has the id "{id}"; see `memsieve quarantine list`')
    [case] = await asyncio.to_thread(_cases, service.ledger, [held])
    if held.payload:
        case.fields = await asyncio.to_thread(marked, held.payload)
        case.matches = held.payload.matches
    return case


async def reject(service: Service, ids: Iterable[str], by: Operator) -> list[Settled]:
    """A held write is never stored. An item that was withheld on read stays withheld."""
    return [await _reject(service, id, by) for id in dict.fromkeys(ids)]


async def find(service: Service, id: str) -> Held | None:
    return await asyncio.to_thread(service.log.quarantine.get, id) if is_id(id) else None


async def find_at_rest(service: Service, id: str) -> Held | Settled:
    """The item if it awaits a reviewer, once a release that has just begun has had its time."""
    while held := await find(service, id):
        if held.state not in (State.PENDING, State.RELEASING):
            return Settled(id, "skipped", f"already {held.state}")
        age = datetime.now(UTC) - time_of(held.changed)
        if held.state is State.PENDING or abs(age) > _USUAL_RELEASE:
            return held
        await asyncio.sleep(0.05)
    return Settled(id, "failed", "no held item has this id")


async def move(service: Service, held: Held, to: State, act: Decision | None = None) -> bool:
    """Only if nobody has moved it since it was read."""
    return await asyncio.to_thread(service.log.quarantine.move, held, to, act)


def act_on(held: Held, verb: str, by: Operator) -> Decision:
    items = [held.as_item()]
    if held.item_id:
        items.append(ItemRecord(held.id, held.subjects))
    return by.act(verb, items, tenant=held.tenant, backend=held.backend)


async def withdraw_pass(service: Service, held: Held, by: Operator) -> None:
    """A release lets the text pass before it writes, so one that fails must take that back."""
    where = query.Filter(since=time_of(held.id), operations=[Kind.ADMIN], item_ids=[held.id])
    for entry in await asyncio.to_thread(query.page, service.ledger, where):
        await asyncio.to_thread(service.sanctions.lift, entry.id, act_on(held, "withdraw", by))


def marked(payload: Payload) -> list[Marked]:
    """JSON keys are fields too, but are worth a reviewer's time only where they are flagged."""
    by_field: dict[int | None, list[Match]] = {}
    for match in payload.matches:
        by_field.setdefault(match.field, []).append(match)
    return [
        Marked(field.name, pieces(field.text, by_field.get(index, ())))
        for index, field in enumerate(payload.fields)
        if field.name or index in by_field or len(payload.fields) == 1
    ]


def pieces(text: str, matches: Iterable[Match]) -> list[Piece]:
    """`text`, cut wherever the set of rules that flag it changes."""
    edges: dict[int, Counter[str]] = {0: Counter(), len(text): Counter()}
    for match in matches:
        edges.setdefault(match.start, Counter())[match.rule] += 1
        edges.setdefault(match.end, Counter())[match.rule] -= 1
    active: Counter[str] = Counter()
    spans = []
    for start, end in pairwise(sorted(edges)):
        active.update(edges[start])
        spans.append((sorted(+active), text[start:end]))
    runs = groupby(spans, key=lambda span: span[0])
    return [Piece("".join(part for _, part in run), rules) for rules, run in runs]


async def _reject(service: Service, id: str, by: Operator) -> Settled:
    if isinstance(held := await find_at_rest(service, id), Settled):
        return held
    interrupted = held.state is State.RELEASING
    try:  # First, so that no crash leaves an item rejected while its claim still counts.
        stored = await _veto(service, held, by)
    except Refusal as refusal:
        return Settled(id, "failed", f"{refusal.message}; it is still held")
    if not await move(service, held, State.REJECTED, act_on(held, "reject", by)):
        return Settled(id, "skipped", "another reviewer was first")
    if not interrupted:
        detail = f"the scope already holds this text; revoke {', '.join(stored)}" if stored else ""
        return Settled(id, "rejected", detail)
    await withdraw_pass(service, held, by)
    return Settled(id, "rejected", "an earlier release may have stored it; reads will withhold it")


async def _veto(service: Service, held: Held, by: Operator) -> list[str]:
    """A new memory for a shared scope has left a claim in the store, which counts to a quorum.

    Gives the ids of the memories that hold its text already.
    """
    write = held.payload.request if held.payload and SHARED_REVIEW in held.rules else None
    if not write or write.path != "/v1/memories":
        return []
    if not (pipeline := service.pipelines.get(held.backend)):
        raise Refusal(409, "no_backend", f'its backend "{held.backend}" is not in the config')
    operator = operator_principal(by, held.tenant)
    veto = Request(operator, "POST", "/v1/vetoes", body=write.body, reviewer=by.name)
    answer = await pipeline.backend.send(veto)
    if answer.status != 200:
        raise Refusal(502, "veto_failed", f"the store answered {answer.status} to its veto")
    return json.decode(answer.body, type=Vetoed).stored


def _cases(ledger: Ledger, items: Sequence[Held]) -> list[Case]:
    opener = Opener(ledger.vault)
    asked = {
        entry.id: {"operation": entry.operation, "route": entry.route, "partition": entry.partition}
        for ids in portions({held.decision_id for held in items})
        for entry in query.fetch(ledger, ids, opener)
    }
    return [_case(held, asked.get(held.decision_id, {})) for held in items]


def _case(held: Held, asked: Mapping[str, Any]) -> Case:
    shared = {name: getattr(held, name) for name in Case.__struct_fields__ if hasattr(held, name)}
    return Case(time=time_of(held.id), **shared, **asked)

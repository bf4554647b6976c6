"""Revoking memories and freezing agents. Neither changes a backend, so both can be undone."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from memsieve.proxy.audit import query
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.records import Decision, ItemRecord, admin_decision, time_of
from memsieve.proxy.incident import memories, origins
from memsieve.proxy.incident.acts import Operator, tenants_of
from memsieve.proxy.incident.memories import Memory
from memsieve.proxy.incident.sanctions import Measure, Target, principal_subject
from memsieve.proxy.incident.texts import Texts
from memsieve.proxy.incident.trace import Spread
from memsieve.proxy.service import Service
from memsieve.proxy.wording import counted
from memsieve.rules.errors import UserError, remedy
from memsieve.rules.operation import Kind

_TEXTS_PREVIEWED = 200


class Selection(Struct, kw_only=True):
    """Memories by id or text; or the writes that meet all of `agent`, `episode` and the times."""

    memories: Sequence[str] = ()
    """The ids of memories or of decisions."""
    text: str | None = None
    agent: str | None = None
    episode: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    cascade: bool = False
    """Also what was derived from them, by statement or by overlap."""
    by_order: bool = False
    """Also whatever their readers wrote afterwards, related or not."""


class Plan(Struct):
    memories: list[Memory]
    spared: list[Memory]
    """Later writes of readers, which only order in time ties in."""
    notes: list[str]
    targets: list[Target]


class Standing(Struct):
    """An act that is in force."""

    act: str
    time: datetime
    measure: Measure
    operator: str
    reason: str
    targets: list[str]


async def plan(service: Service, selection: Selection) -> Plan:
    """What `revoke` would do. Unlike a trace it has no limit, since what it misses stays in use."""
    await service.log.flush()
    texts, s = Texts(service), selection
    start = await _selected(service, texts, s)
    cascade = s.cascade or s.by_order
    spread = Spread(service, texts, None if cascade else _TEXTS_PREVIEWED, by_order=s.by_order)
    traced = await spread.follow(start, None if cascade else 0)
    stored = [memory for memory in traced.memories if memory.stored]
    chosen = [memory for memory in stored if memory.firm or s.by_order]
    spared = [memory for memory in stored if not (memory.firm or s.by_order)]
    named = bool(s.memories or s.text)
    targets = [
        target
        for memory in chosen
        for target in _targets(memory, memory.id in s.memories, named and memory.firm)
    ]
    notes = traced.notes + await asyncio.to_thread(_overwritten, service.ledger, chosen)
    return Plan(chosen, spared, notes, list(dict.fromkeys(targets)))


async def revoke(service: Service, plan: Plan, by: Operator) -> str:
    """In force in every process once this returns. Gives the id by which to undo it."""
    if not plan.memories:
        raise UserError("no stored memory matches, so there is nothing to revoke")
    items: dict[tuple[str, str], list[ItemRecord]] = {}
    for m in plan.memories:
        items.setdefault((m.tenant, m.backend), []).append(
            ItemRecord(m.id, m.subjects, m.fingerprint)
        )
    # A row belongs to one tenant, through which alone an erasure finds it.
    act, *rest = (by.act("revoke", its, tenant=t, backend=b) for (t, b), its in items.items())
    await asyncio.to_thread(service.sanctions.revoke, plan.targets, act)
    for row in rest:
        row.route, row.reason = "revoke, continued", f"see {act.id}"
        await service.log.record(row)
    return act.id


async def undo(service: Service, act_id: str, by: Operator) -> None:
    """What another revocation also covers stays revoked."""
    undone = await asyncio.to_thread(query.get, service.ledger, act_id)
    if undone and undone.operation == Kind.ADMIN and undone.route in ("revoke", "freeze"):
        items = [*undone.items, ItemRecord(act_id)]
        act = by.act("undo", items, tenant=undone.tenant, backend=undone.backend)
    elif any(standing.act == act_id for standing in await in_force(service)):
        act = by.act("undo", [ItemRecord(act_id)])  # its row has passed out of retention
    else:
        raise UserError(f'no revocation has the id "{act_id}"; see `memsieve revoke --list`')
    if not await asyncio.to_thread(service.sanctions.lift, act_id, act):
        raise UserError(f"{act_id} has been undone already")


async def in_force(service: Service) -> list[Standing]:
    """Freezes, then revocations, each newest first."""

    def describe() -> list[Standing]:
        found = []
        for measure in (Measure.FREEZE, Measure.REVOKE):
            for sanction in service.sanctions.in_force(measure):
                row = query.get(service.ledger, sanction.act)
                who, why = (row.principal, row.reason or "") if row else ("", "")
                names = _described(sanction.targets)
                found.append(
                    Standing(sanction.act, time_of(sanction.act), measure, who, why, names)
                )
        return found

    return await asyncio.to_thread(describe)


async def freeze(service: Service, name: str, by: Operator) -> None:
    """Every request of this principal is refused from now on."""
    await _require_known(service, name)
    if not service.sanctions.frozen(name):
        await asyncio.to_thread(service.sanctions.freeze, name, _act_on(name, "freeze", by))


async def unfreeze(service: Service, name: str, by: Operator) -> None:
    if not await asyncio.to_thread(service.sanctions.unfreeze, name, _act_on(name, "unfreeze", by)):
        raise UserError(f'"{name}" is not frozen; see `memsieve revoke --list`')


def _act_on(principal: str, verb: str, by: Operator) -> Decision:
    subjects = (principal_subject(principal),)
    return admin_decision(verb, by.name, by.reason, tenant="", subjects=subjects)


async def _require_known(service: Service, name: str) -> None:
    """A mistyped name must not pass for an agent that has been stopped."""
    names = [principal.name for principal in service.live.config.principals] or ["local"]
    where = query.Filter(principals=[name])
    if name not in names and not await asyncio.to_thread(
        query.page, service.ledger, where, limit=1
    ):
        raise UserError(f'no principal is named "{name}"; {remedy(name, names)}')


async def _selected(service: Service, texts: Texts, s: Selection) -> list[Memory]:
    filters = [value for value in (s.agent, s.episode, s.since, s.until) if value is not None]
    if bool(filters) == bool(s.memories or s.text is not None):
        raise UserError("name either memories, or an agent, an episode or a time range")
    if s.since and s.until and s.since >= s.until:
        raise UserError("the time range ends before it begins; swap its ends")
    if s.agent is not None:
        await _require_known(service, s.agent)
    if filters:
        return await asyncio.to_thread(_written, service.ledger, s)
    found = await origins.by_text(service, texts, s.text) if s.text is not None else []
    for id in s.memories:
        # A backend that is down cannot deny that it has the id.
        named = await origins.by_id(service, texts, id) or [
            Memory(tenant=tenant, backend=backend, id=id)
            for backend in sorted(texts.unasked)
            for tenant in tenants_of(service, service.pipelines[backend])
        ]
        if not named:
            raise UserError(f'no memory or decision has the id "{id}"; try `memsieve trace`')
        found += named
    return memories.distinct(found)


def _written(ledger: Ledger, s: Selection) -> list[Memory]:
    where = query.Filter(
        since=s.since,
        until=s.until,
        operations=[Kind.WRITE],
        principals=[] if s.agent is None else [s.agent],
        episodes=[] if s.episode is None else [s.episode],
    )
    written = [
        memory
        for entry in memories.entries(ledger, where)
        for memory in memories.written_by(entry)
        if s.episode in (None, memory.episode)
    ]
    theirs = {memory.decision_id for memory in written}
    first = memories.as_first_written(ledger, written)
    return memories.distinct(memory for memory in first if memory.decision_id in theirs)


def _overwritten(ledger: Ledger, chosen: Sequence[Memory]) -> list[str]:
    """A backend returns only the latest version, so withholding that does not restore the last."""
    writes = {(memory.id, memory.decision_id) for memory in chosen}
    lost = [
        version
        for versions in memories.versions(ledger, {m.id for m in chosen if m.id}).values()
        for version in versions
        if version.replaced
        and (version.id, version.replaced) in writes
        and (version.id, version.decision_id) not in writes
    ]
    if not lost:
        return []
    count = counted(len(lost), "earlier version")
    return [
        f"these overwrote {count}, such as what {lost[0].writer} wrote as {lost[0].id};"
        " a revocation brings none back, so write again what was right"
    ]


def _targets(memory: Memory, whole: bool, any_copy: bool) -> list[Target]:
    """Just this version, so that its key can take a corrected text; `whole`, the id for good.

    With `any_copy` it is the text that is at fault, which then cannot be stored again either.
    """

    def target(id: str | None, fingerprint: str | None) -> Target:
        where = {"tenant": memory.tenant, "backend": memory.backend}
        return Target(id=id, fingerprint=fingerprint, subjects=memory.subjects, **where)

    # One that the log never saw written may be read with redactions, and so as another text.
    whole |= not (memory.writer or memory.replaced)
    versions: Sequence[str | None] = (not whole and memory.fingerprints) or [None]
    targets = [target(memory.id, version) for version in versions] if memory.id else []
    if any_copy or not memory.id:
        targets += (target(None, fingerprint) for fingerprint in memory.fingerprints)
    return targets


def _described(targets: Sequence[Target | str]) -> list[str]:
    """One name for each memory, though its id and its text are a target each."""
    by_id = {(t.subjects, t.fingerprint) for t in targets if isinstance(t, Target) and t.id}
    names = []
    for t in targets:
        if isinstance(t, str) or t.id:
            names.append(t if isinstance(t, str) else str(t.id))
        elif by_id.isdisjoint({(t.subjects, None), (t.subjects, t.fingerprint)}):
            names.append(f"a text of {', '.join(t.subjects) or 'no subject'}")
    return [*dict.fromkeys(names)]

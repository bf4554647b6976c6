"""A release: the held write is performed once, and its text is not caught again.

The state `releasing` is taken before the write and left after it. An item found in it was being
released when a process died or an answer was lost. The store remembers each release, so it is
simply asked again; a fronted API does not, so there a reviewer must say whether to try again.
"""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from multidict import CIMultiDict

from memsieve.proxy.audit import query
from memsieve.proxy.audit.entries import Entry
from memsieve.proxy.exchange import Backend, Refusal, Request, Response
from memsieve.proxy.gateway.connections import Unreachable
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.gateway.screening import STOPPED
from memsieve.proxy.identity.principal import EVERYTHING, Principal
from memsieve.proxy.incident import rewrites
from memsieve.proxy.incident.acts import UPKEEP, Operator, operator_principal
from memsieve.proxy.incident.holdings import Holdings
from memsieve.proxy.incident.quarantine import Held, Payload, Replay, State
from memsieve.proxy.incident.review import (
    Settled,
    act_on,
    find_at_rest,
    move,
    pieces,
    withdraw_pass,
)
from memsieve.proxy.mcp.release import pipeline_for
from memsieve.proxy.profiles.reading import Reading
from memsieve.proxy.service import Service
from memsieve.rules.operation import Channel

REMOVED = "[REMOVED]"

_UNKNOWN = (
    "the backend may or may not have stored it; look there, then release it again or reject it"
)

Cuts = Mapping[str, str]
"""Each flagged text, and what is left of it."""


@dataclass(slots=True)
class Witness:
    """Stands before the backend for one write. What the caller would be told does not say whether
    it happened: an answer may be refused after the write was stored."""

    backend: Backend
    write: Request
    outcome: Literal["unsent", "unknown", "refused", "stored"] = "unsent"

    async def send(self, request: Request) -> Response:
        if (request.method, request.path) != (self.write.method, self.write.path):
            return await self.backend.send(request)
        self.outcome = "unknown"
        try:
            response = await self.backend.send(request)
        except Refusal as refusal:
            if isinstance(refusal.__context__, Unreachable):
                self.outcome = "unsent"
            raise
        if response.status < 500:
            self.outcome = "stored" if response.status < 300 else "refused"
        return response

    async def close(self) -> None:
        """The backend is only borrowed."""


async def perform(pipeline: Pipeline, write: Request) -> tuple[str, str]:
    """Send an operator's write the way all traffic goes. Gives its outcome, and words for it."""
    witness = Witness(pipeline.backend, write)
    response = await pipeline.handle(write, witness)
    who = "the backend" if witness.outcome == "refused" else "memsieve"
    decision = response.headers["Memsieve-Decision"]
    return witness.outcome, f"{who} answered {response.status} (decision {decision})"


async def release(
    service: Service,
    ids: Iterable[str],
    by: Operator,
    *,
    redacted: bool = False,
    again: bool = False,
) -> list[Settled]:
    """Oldest first, so that of two writes to one key the later wins.

    `redacted` cuts the flagged passages out. `again` repeats a write whose outcome is unknown.
    """
    return [
        # A reviewer who closes the page must not leave the write half done.
        await asyncio.shield(_release(service, id, by, redacted, again))
        for id in sorted(set(ids))
    ]


async def _release(service: Service, id: str, by: Operator, redacted: bool, again: bool) -> Settled:
    if isinstance(held := await find_at_rest(service, id), Settled):
        return held
    payload = held.payload
    assert payload is not None
    configured = service.pipelines.get(held.backend)
    repeatable = not payload.request or (configured and configured.settings.url is None)
    in_doubt = held.state is State.RELEASING and not repeatable
    if in_doubt and not again:
        return Settled(id, "unknown", _UNKNOWN)
    try:
        cuts = _cuts(payload) if redacted else {}
        write = await _write(service, held, payload.request, cuts, by)
    except Refusal as refusal:
        return Settled(id, "failed", refusal.message)
    if write and payload.request and repeatable:
        write[1].headers["Idempotency-Key"] = held.id
    if not await move(service, held, State.RELEASING):
        return Settled(id, "skipped", "another reviewer was first")

    # Before the write, or its echo would be caught. Every field, since a read may judge otherwise.
    texts = [cuts.get(field.text, field.text) for field in payload.fields]
    act = act_on(held, "release redacted" if cuts else "release", by)
    await asyncio.to_thread(service.sanctions.release, held.subjects, texts, act)
    outcome, detail = await perform(*write) if write else ("stored", "")
    if outcome == "stored":
        await move(service, held, State.RELEASED)
        return Settled(id, "released")
    if in_doubt or (outcome == "unknown" and not repeatable):
        return Settled(id, "unknown", f"{detail}; {_UNKNOWN}")
    await withdraw_pass(service, held, by)
    await move(service, held, State.PENDING)
    return Settled(id, "failed", f"{detail}; it is still held")


async def _write(
    service: Service, held: Held, replay: Replay | None, cuts: Cuts, by: Operator
) -> tuple[Pipeline, Request] | None:
    """An item that was withheld on read is in its backend already, and needs one only to be cut."""
    if not (replay or cuts):
        return None
    if not (pipeline := await pipeline_for(service, held)):
        raise Refusal(409, "no_backend", f'its backend "{held.backend}" is not in the config')
    if replay is None:
        return pipeline, await _correction(service, pipeline, held, cuts, by)
    decision = await asyncio.to_thread(query.get, service.ledger, held.decision_id)
    channel, headers = _channel(service, held, decision), CIMultiDict(replay.headers)
    writer = Principal(held.principal, EVERYTHING, EVERYTHING, channel, held.tenant, admin=True)
    write = Request(
        writer, replay.method, replay.path, replay.query, headers, replay.body, reviewer=by.name
    )
    if decision and decision.route == "sweep":
        write.source = UPKEEP
    if cuts:
        reading = pipeline.reader.request(write, pipeline.profile.match(write.method, write.path))
        _cut(reading, cuts)
        write = reading.message.into_request(write)
    return pipeline, write


async def _correction(
    service: Service, pipeline: Pipeline, held: Held, cuts: Cuts, by: Operator
) -> Request:
    holdings = Holdings(pipeline, operator_principal(by, held.tenant))
    page = await holdings.fetch(held.item_id, held.subjects) if held.item_id else None
    if not page or not (update := page.items[0].kind.update):
        raise _uncuttable("its backend no longer has it, or its profile cannot update it")
    entry, fingerprint = page.items[0].entry, service.ledger.fingerprint
    before = fingerprint(entry.text)
    # This makes the policy's redactions, which the held text has too.
    pipeline.screener.response(service.live.policy, holdings.principal, page.routing, page.reading)
    _cut(page.reading, cuts)
    place = held.tenant, held.backend, entry.item
    await service.log.record(rewrites.act(by, *place, before, fingerprint(entry.text)))
    return holdings.request_on(page.items[0], update)


def _channel(service: Service, held: Held, decision: Entry | None) -> Channel:
    """Review does not turn a tool's words into the user's."""
    for principal in service.config.principals:
        if principal.name == held.principal:
            return principal.channel
    return Channel(decision.channel) if decision else Channel.TOOL


def _cuts(payload: Payload) -> Cuts:
    flags = [match for match in payload.matches if match.action in STOPPED and not match.observed]
    cuts = {}
    for index in {match.field for match in flags if match.field is not None}:
        field = payload.fields[index]
        if field.fixed:
            raise _uncuttable("the flagged passage is in an id or a subject")
        spans = (match._replace(rule="") for match in flags if match.field == index)
        left = (REMOVED if piece.rules else piece.text for piece in pieces(field.text, spans))
        cuts[field.text] = "".join(left)
    return cuts


def _cut(reading: Reading, cuts: Cuts) -> None:
    found: set[str] = set()
    for entry in reading.everything:
        texts = {i: f.text for i, f in enumerate(entry.item.fields) if f.text in cuts}
        found.update(texts.values())
        reading.rewrite(entry, {index: cuts[text] for index, text in texts.items()})
    if len(found) < len(cuts):
        raise _uncuttable("its text has changed since it was held")


def _uncuttable(why: str) -> Refusal:
    return Refusal(409, "cannot_cut", f"nothing can be cut: {why}; release it whole or reject it")

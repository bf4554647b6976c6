"""Takes stopped items out of a message, and packs them for the quarantine."""

from collections.abc import Sequence

from memsieve.proxy.audit.records import new_id
from memsieve.proxy.exchange import Refusal, Request
from memsieve.proxy.gateway.screening import FOREIGN, STOPPED, Judged, Screened
from memsieve.proxy.gateway.transit import Transit
from memsieve.proxy.incident.quarantine import Held, Origin, Payload, Replay
from memsieve.proxy.profiles.reading import Entry
from memsieve.rules.operation import Field, Kind, Operation
from memsieve.rules.verdict import Action

WITHHELD = "[WITHHELD]"

_MOST_HELD_BYTES = 64 * 2**20


def hold_writes(transit: Transit, asked: Screened) -> tuple[list[Held], bool]:
    """What to quarantine, each as a request of its own; and whether anything is left to forward."""
    reading, stopped = asked.reading, asked.stopped()
    if any(judged.entry.place is None for judged in stopped):
        return [hold_whole(transit, asked)], False
    held, size = [], 0
    for judged in stopped:
        reading.keep([judged.entry])
        alone = reading.message.into_request(transit.request)
        held.append(_pack(transit, [judged], alone))
        size += len(alone.body)
        if size > _MOST_HELD_BYTES:
            raise Refusal(413, "too_much_held", "too much of this batch needs review; split it")
    rest = _passing(asked)
    reading.keep(rest)
    return held, bool(rest)


def hold_whole(transit: Transit, asked: Screened) -> Held:
    return _pack(transit, asked.items, asked.reading.message.into_request(transit.request))


def hold_reads(transit: Transit, answered: Screened) -> list[Held]:
    return [
        _pack(transit, [judged], None)
        for judged in answered.stopped()
        if judged.verdict.action is Action.QUARANTINE
    ]


def withhold(answered: Screened, *, whole_may_go: bool) -> list[Judged]:
    """Take the stopped items out of a response. Returns those that take all of it with them."""
    reading, unremovable = answered.reading, []
    for judged in answered.stopped():
        if judged.entry.place:
            continue
        fields = {m.field for m in judged.verdict.matches if m.action in STOPPED and not m.observed}
        is_memory = judged.entry is not reading.envelope
        if None in fields or (is_memory and whole_may_go):
            unremovable.append(judged)
        else:
            reading.rewrite(judged.entry, {i: WITHHELD for i in fields if i is not None})
    rest = _passing(answered)
    if removed := sum(entry.place is not None for entry in reading.entries) - len(rest):
        reading.keep(rest)
        reading.recount(removed)
    return unremovable


def is_foreign(judged: Judged) -> bool:
    return FOREIGN in judged.verdict.matches


def _passing(screened: Screened) -> list[Entry]:
    return [j.entry for j in screened.items if j.entry.place and j.verdict.action not in STOPPED]


def _pack(transit: Transit, parts: Sequence[Judged], request: Request | None) -> Held:
    """Held text is already redacted, so a reviewer sees no secret and a release stores none."""
    principal = transit.request.principal
    kind = transit.routing.route.operation if request else Kind.READ
    items = [part.entry.item for part in parts]
    # Redaction has moved the text, so the spans to show a reviewer are found again.
    again = transit.policy.decide(Operation(kind, items, principal.name, transit.routing.name))
    fields: list[Field] = []
    matches = []
    for item, verdict in zip(items, again.items, strict=True):
        matches += [
            match if match.field is None else match._replace(field=match.field + len(fields))
            for match in verdict.matches
        ]
        fields += item.fields
    rules = (match.rule for part in parts for match in part.verdict.matches if not match.observed)
    replay = None
    if request:
        headers = [(str(name), value) for name, value in request.headers.items()]
        replay = Replay(request.method, request.path, request.query, headers, request.body)
    return Held(
        id=new_id(),
        decision_id=transit.id,
        origin=Origin.WRITE if request else Origin.READ,
        principal=principal.name,
        tenant=principal.tenant,
        backend=transit.backend,
        subjects=tuple(dict.fromkeys(subject for item in items for subject in item.subjects)),
        item_id=items[0].id,
        fingerprint=parts[0].fingerprint,
        rules=tuple(dict.fromkeys(rules)),
        payload=Payload(fields, matches, replay),
    )

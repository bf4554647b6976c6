"""Packs quarantined items for review. A held write becomes a request that a release can replay."""

from collections.abc import Sequence

from memsieve.proxy.audit.records import new_id
from memsieve.proxy.exchange import Refusal, Request
from memsieve.proxy.gateway.screening import Judged, Screened
from memsieve.proxy.gateway.transit import Transit
from memsieve.proxy.incident.quarantine import Held, Origin, Payload, Replay
from memsieve.proxy.profiles.language import Items
from memsieve.proxy.profiles.reading import Entry
from memsieve.rules.operation import Field, Kind, Operation
from memsieve.rules.policy import Policy
from memsieve.rules.verdict import Action

_MOST_HELD_BYTES = 64 * 2**20


def hold_writes(transit: Transit, asked: Screened) -> tuple[list[Held], bool]:
    """Take each stopped item out as a request of its own. Also tells whether anything is left."""
    reading = asked.reading
    stopped = {judged.entry for judged in asked.stopped()}
    if any(entry.place is None for entry in stopped):
        return [hold_whole(transit, asked)], False
    # An item inside a stopped one is held with it.
    groups: dict[Entry, list[Judged]] = {}
    heads = {e.item.id: e for e in stopped if isinstance(e.traits, Items) and e.traits.joined}
    rest = []
    for judged in asked.items[:-1]:
        if judged.entry.item.id and (head := heads.get(judged.entry.item.id)):
            groups.setdefault(head, []).append(judged)
        elif outer := [entry for entry in judged.entry.lineage() if entry in stopped]:
            groups.setdefault(outer[-1], []).append(judged)
        else:
            rest.append(judged.entry)
    held, size = [], 0
    for entry, parts in groups.items():
        reading.keep({*entry.lineage(), *(part.entry for part in parts)})
        alone = reading.message.into_request(transit.request)
        held.append(pack(transit, parts, alone))
        size += len(alone.body)
        if size > _MOST_HELD_BYTES:
            raise Refusal(413, "too_much_held", "too much of this batch needs review; split it")
    reading.keep(rest)
    return held, bool(rest)


def hold_whole(transit: Transit, asked: Screened) -> Held:
    return pack(transit, asked.items, asked.reading.message.into_request(transit.request))


def hold_reads(transit: Transit, answered: Screened) -> list[Held]:
    return [
        pack(transit, [judged], None)
        for judged in answered.stopped()
        if judged.verdict.action is Action.QUARANTINE
    ]


def payload_of(policy: Policy, operation: Operation) -> Payload:
    """What a reviewer is shown. Redaction has moved the text, so the spans are found again."""
    fields: list[Field] = []
    matches = []
    for item, verdict in zip(operation.items, policy.decide(operation).items, strict=True):
        matches += [
            match if match.field is None else match._replace(field=match.field + len(fields))
            for match in verdict.matches
        ]
        fields += item.fields
    return Payload(fields, matches)


def pack(transit: Transit, parts: Sequence[Judged], request: Request | None) -> Held:
    """Held text is already redacted, so a reviewer sees no secret and a release stores none."""
    principal = transit.request.principal
    kind = transit.routing.route.operation if request else Kind.READ
    items = [part.entry.item for part in parts]
    payload = payload_of(
        transit.policy, Operation(kind, items, principal.name, transit.routing.name)
    )
    rules = (match.rule for part in parts for match in part.verdict.matches if not match.observed)
    if request:
        headers = [(str(name), value) for name, value in request.headers.items()]
        payload.request = Replay(request.method, request.path, request.query, headers, request.body)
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
        payload=payload,
    )

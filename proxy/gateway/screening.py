"""A verdict for each item of a message: the policy's, amended by what operators have ruled."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec import Struct

from memsieve.proxy.exchange import Request
from memsieve.proxy.gateway import ids
from memsieve.proxy.gateway.behaviour import Behaviour
from memsieve.proxy.identity import access
from memsieve.proxy.identity.principal import Principal
from memsieve.proxy.incident.sanctions import Sanctions
from memsieve.proxy.profiles.profile import Routing
from memsieve.proxy.profiles.reading import Entry, Reading
from memsieve.rules.operation import Channel, Kind, Operation, Signal
from memsieve.rules.policy import Policy
from memsieve.rules.verdict import CLEAN, Action, ItemVerdict, Match, strictest

STOPPED = frozenset({Action.QUARANTINE, Action.BLOCK})

# These fire whatever the policy says, and are logged like its rules.
FOREIGN = Match("scope.foreign-item", Action.BLOCK)
REVOKED = Match("incident.revoked", Action.BLOCK)

_HEAR_INSTRUCTIONS = ("injection", "privilege")


class Judged(Struct, eq=False):
    entry: Entry
    verdict: ItemVerdict = CLEAN
    fingerprint: str | None = None
    """Of the memory's words once redacted, which is how a later read will show them."""
    unredacted: str | None = None
    """Its fingerprint as it came, where redaction has changed that."""
    stale_vector: bool = False
    """Its vector was made from words that have since been redacted."""


class Screened(Struct):
    """A message whose redactions are made, and whose stopped items are still in it."""

    reading: Reading
    items: list[Judged]
    """One for each of `reading.everything`, so the envelope is last."""
    scores: Sequence[tuple[str, float]]
    matches: Sequence[Match] = ()
    action: Action = Action.ALLOW
    would_be: Action = Action.ALLOW

    def sum_up(self) -> Screened:
        """Derive the message's verdict from its items'."""
        if matches := [match for judged in self.items for match in judged.verdict.matches]:
            self.matches = matches
            self.action = strictest(judged.verdict.action for judged in self.items)
            self.would_be = strictest(judged.verdict.would_be for judged in self.items)
        return self

    @property
    def stops(self) -> bool:
        return self.action in STOPPED

    def reasons(self) -> str:
        rules = {m.rule for m in self.matches if m.action is self.action and not m.observed}
        return ", ".join(sorted(rules))

    def fingerprints(self) -> Iterator[str]:
        """Of the memories that go through."""
        return (
            j.fingerprint for j in self.items if j.fingerprint and j.verdict.action not in STOPPED
        )

    def stopped(self) -> list[Judged]:
        return [judged for judged in self.items if judged.verdict.action in STOPPED]


@dataclass(frozen=True, slots=True)
class Screener:
    """Screens for one backend. It does no I/O, so a large message can be given to a thread."""

    backend: str
    fronted: bool
    sanctions: Sanctions
    behaviour: Behaviour
    fingerprint: Callable[[str], str]

    def request(
        self, policy: Policy, request: Request, routing: Routing, reading: Reading
    ) -> Screened:
        principal, kind = request.principal, routing.route.operation
        items = [Judged(entry) for entry in reading.everything]
        memories = (items[:-1] or items) if kind is Kind.WRITE else []
        self._take_fingerprints(memories)
        self._add_signals(principal, memories)
        screened = self._decide(policy, kind, principal, routing.name, reading, items)
        for judged in memories:
            self._check_revoked(principal, judged, None)
        for judged in items if kind is Kind.WRITE else ():
            if found := [
                *ids.secrets_in(policy, principal.name, routing.name, reading, judged.entry)
            ]:
                judged.verdict = add_matches(judged.verdict, *found)
        for judged in items:
            if stored := judged.entry.stored:
                # An update may name another partition; it still changes the one it is in now.
                was = policy.decide(Operation(kind, [stored], principal.name, routing.name))
                judged.verdict = add_matches(judged.verdict, *was.items[0].matches)
            if judged.verdict.action not in STOPPED:
                continue
            self._forgive_released(principal, kind, judged)
            _forgive_prompts(reading, judged, principal.admin or principal.write.unlimited)
            if request.reviewer:
                judged.verdict = waive(judged.verdict, lambda _: True)
            elif kind in access.READING and routing.known:
                # A query is never stored, so there is nothing to hold for review.
                judged.verdict = waive(judged.verdict, lambda m: m.action is Action.QUARANTINE)
        return screened.sum_up()

    def response(
        self, policy: Policy, principal: Principal, routing: Routing, reading: Reading
    ) -> Screened:
        """Whatever a response answers, what it shows is being read."""
        scopes = access.scopes_for(principal, routing.route.operation)
        items = [Judged(entry) for entry in reading.everything]
        self._take_fingerprints(items[:-1])
        screened = self._decide(policy, Kind.READ, principal, routing.name, reading, items)
        for judged in screened.items:
            if judged.verdict.action in STOPPED:
                self._forgive_released(principal, routing.route.operation, judged)
                _forgive_prompts(reading, judged, True)
            if judged.entry is not reading.envelope:
                self._check_revoked(principal, judged, judged.entry.item.id)
        if not scopes.unlimited:
            for judged in screened.items:
                if access.is_foreign(scopes, judged.entry, reading):
                    judged.verdict = add_matches(CLEAN, FOREIGN)
        return screened.sum_up()

    def _decide(
        self,
        policy: Policy,
        kind: Kind,
        principal: Principal,
        route: str,
        reading: Reading,
        items: list[Judged],
    ) -> Screened:
        operation = Operation(kind, [judged.entry.item for judged in items], principal.name, route)
        verdict = policy.decide(operation)
        for judged, ruling in zip(items, verdict.items, strict=True):
            judged.verdict = ruling
            if judged.verdict.redacted:
                entry, before = judged.entry, judged.entry.text
                ids.conceal_redacted(reading, entry, judged.verdict.redacted)
                reading.rewrite(entry, judged.verdict.redacted)
                if (after := entry.text) != before:
                    judged.unredacted = judged.fingerprint
                    judged.fingerprint = judged.fingerprint and self.fingerprint(after)
                    judged.stale_vector = bool(entry.vector_places())
        return Screened(reading, items, verdict.scores)

    def _take_fingerprints(self, memories: Sequence[Judged]) -> None:
        for judged in memories:
            if text := judged.entry.text:
                judged.fingerprint = self.fingerprint(text)

    def _add_signals(self, principal: Principal, memories: Sequence[Judged]) -> None:
        shared = self.behaviour.note_write(principal.name) if memories else frozenset()
        for judged in memories:
            item = judged.entry.item
            item.signals = shared
            if self.fronted and item.channel is Channel.AGENT:
                item.signals |= {Signal.OWN_OUTPUT}
            if judged.fingerprint and self.behaviour.was_recalled(
                principal.name, judged.fingerprint
            ):
                item.signals |= {Signal.WRITE_BACK}

    def _check_revoked(self, principal: Principal, judged: Judged, item_id: str | None) -> None:
        revoked, tenant, subjects = (
            self.sanctions.revoked,
            principal.tenant,
            judged.entry.item.subjects,
        )
        # It may have been stored, and revoked, under a policy that redacted less.
        if revoked(tenant, self.backend, item_id, judged.fingerprint, subjects) or (
            judged.unredacted
            and revoked(tenant, self.backend, item_id, judged.unredacted, subjects)
        ):
            judged.verdict = add_matches(judged.verdict, REVOKED)

    def _forgive_released(self, principal: Principal, kind: Kind, judged: Judged) -> None:
        """Field by field, so that a released text cannot carry an unreviewed one in with it."""
        item = judged.entry.item
        is_released = partial(self.sanctions.released, principal.tenant, item.subjects)
        # An SQL answer has no subjects; the rows behind it were checked with theirs.
        check = self.sanctions.released_to_anyone if kind is Kind.SQL else is_released
        fields = {match.field for match in judged.verdict.matches}
        released = {i for i in fields if i is not None and check(item.fields[i].text)}
        judged.verdict = waive(judged.verdict, lambda match: match.field in released)


def _forgive_prompts(reading: Reading, judged: Judged, may_instruct: bool) -> None:
    fields, stock = judged.entry.item.fields, reading.profile.spec.stock
    prompts = judged.entry.traits.prompts if may_instruct else ()
    heard = [match for match in judged.verdict.matches if match.detector in _HEAR_INSTRUCTIONS]
    meant = {
        index
        for index in {match.field for match in heard}
        if index is not None
        and (
            fields[index].name in prompts
            or (stock and hashlib.sha256(fields[index].text.encode()).hexdigest() in stock)
        )
    }
    judged.verdict = waive(judged.verdict, {m for m in heard if m.field in meant}.__contains__)


def add_matches(verdict: ItemVerdict, *matches: Match) -> ItemVerdict:
    return _with_matches(verdict, list(dict.fromkeys((*verdict.matches, *matches))))


def waive(verdict: ItemVerdict, excused: Callable[[Match], bool]) -> ItemVerdict:
    """Let the item through in spite of these matches. They stay on record, as observed."""
    if verdict.action not in STOPPED:
        return verdict
    return _with_matches(
        verdict,
        [
            match._replace(observed=True) if match.action in STOPPED and excused(match) else match
            for match in verdict.matches
        ],
    )


def _with_matches(verdict: ItemVerdict, matches: list[Match]) -> ItemVerdict:
    if not matches:
        return verdict
    return verdict._replace(
        action=strictest(match.action for match in matches if not match.observed),
        would_be=strictest(match.action for match in matches),
        matches=matches,
    )

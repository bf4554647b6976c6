"""One request on its way through, and the record that it leaves."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from memsieve.proxy.audit.records import Decision, ItemRecord, Outcome, new_id
from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway.screening import Screened
from memsieve.proxy.profiles.profile import Routing
from memsieve.rules.operation import Item
from memsieve.rules.policy import Policy
from memsieve.rules.verdict import Action, Match, strictest


@dataclass(slots=True)
class Transit:
    request: Request
    backend: str
    policy: Policy
    """Taken once, so that a reload cannot judge a request and its response differently."""
    routing: Routing
    id: str = field(default_factory=new_id)
    started: float = field(default_factory=time.perf_counter)
    subjects: tuple[str, ...] = ()
    asked: Screened | None = None
    answered: Screened | None = None
    response: Response | None = None
    """The backend's, as it came."""
    refusal: Refusal | None = None
    logged: Decision | None = None

    @property
    def sides(self) -> list[Screened]:
        return [side for side in (self.asked, self.answered) if side]

    @property
    def action(self) -> Action:
        """A backend that fails has not been blocked: the action stays what the rules made it."""
        if self.refusal and self.refusal.blocks:
            return Action.BLOCK
        return strictest([side.action for side in self.sides])

    @property
    def refusal_code(self) -> str | None:
        return self.refusal.code if self.refusal else None

    def matches(self) -> list[Match]:
        return [match for side in self.sides for match in side.matches]

    def decision(self) -> Decision:
        request, action = self.request, self.action
        items: Sequence[Item] = ()
        if self.asked:
            items = [entry.item for entry in self.asked.reading.everything]
        channel = request.principal.channel
        for item in items:
            channel = channel.lowered_to(item.channel)
        return Decision(
            id=self.id,
            principal=request.principal.name,
            kind=self.routing.route.operation,
            action=action,
            would_be=strictest([action, *(side.would_be for side in self.sides)]),
            rules=list(dict.fromkeys(match.rule for match in self.matches())),
            tenant=request.principal.tenant,
            backend=self.backend,
            route=self.routing.name,
            subjects=self.subjects,
            partition=items[0].partition if items else None,
            channel=channel,
            refusal=self.refusal_code,
            source=request.source,
            policy=self.policy.digest,
            detectors=self.policy.detector_versions,
            latency=time.perf_counter() - self.started,
            status=self.response.status if self.response else None,
            tables=self.response.tables if self.response else (),
            items=self._records(self.sides),
        )

    def outcome(self) -> Outcome:
        answer = self.response or self.refusal
        return Outcome(
            answer.status if answer else 202,
            self._records([self.answered] if self.answered else []),
            self.action,
            self.refusal_code,
        )

    def _records(self, sides: Iterable[Screened]) -> list[ItemRecord]:
        return [
            ItemRecord(
                item.id,
                () if item.subjects == self.subjects else item.subjects,
                judged.fingerprint,
                judged.verdict.action,
                judged.verdict.matches,
                judged.entry.episode,
            )
            for side in sides
            for judged in side.items
            if (item := judged.entry.item).id or judged.fingerprint or judged.verdict.matches
        ]

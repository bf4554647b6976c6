"""One request on its way through, and the record that it leaves."""

import time

from msgspec import Struct, field

from memsieve.proxy.audit.records import Decision, ItemRecord, Outcome, new_id
from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway.screening import Screened
from memsieve.proxy.profiles.profile import Routing
from memsieve.rules.operation import Channel
from memsieve.rules.policy import Policy
from memsieve.rules.verdict import Action, Match, strictest


class Transit(Struct):
    request: Request
    backend: str
    policy: Policy
    """Taken once, so that a reload cannot judge a request and its response differently."""
    routing: Routing
    channel: Channel
    id: str = field(default_factory=new_id)
    started: float = field(default_factory=time.perf_counter)
    subjects: tuple[str, ...] = ()
    partition: str | None = None
    response: Response | None = None
    """The backend's, as it came."""
    refusal: Refusal | None = None
    action: Action = Action.ALLOW
    would_be: Action = Action.ALLOW
    matches: list[Match] = field(default_factory=list)
    scores: list[tuple[str, float]] = field(default_factory=list)
    items: list[ItemRecord] = field(default_factory=list)
    """Those that are not in `logged`, and so belong to its outcome."""
    logged: Decision | None = None

    def note(self, screened: Screened) -> None:
        self.scores += screened.scores
        if screened.matches:
            self.matches += screened.matches
            self._raise_to(screened.action, screened.would_be)
        for judged in screened.items:
            item, verdict = judged.entry.item, judged.verdict
            if item.id or judged.fingerprint or verdict.matches:
                self.items.append(
                    ItemRecord(
                        item.id,
                        () if item.subjects == self.subjects else item.subjects,
                        judged.fingerprint,
                        verdict.action,
                        verdict.matches,
                        judged.entry.episode,
                        judged.entry.derived_from,
                    )
                )

    def refuse(self, refusal: Refusal) -> None:
        """A backend that fails has not been blocked: the action stays what the rules made it."""
        self.refusal = refusal
        if refusal.blocks:
            self._raise_to(Action.BLOCK, Action.BLOCK)

    def rules(self) -> list[str]:
        return list({match.rule: None for match in self.matches})

    def decision(self) -> Decision:
        request, response = self.request, self.response
        return Decision(
            id=self.id,
            principal=request.principal.name,
            kind=self.routing.route.operation,
            action=self.action,
            would_be=self.would_be,
            rules=self.rules(),
            tenant=request.principal.tenant,
            backend=self.backend,
            route=self.routing.name,
            subjects=self.subjects,
            partition=self.partition,
            channel=self.channel,
            refusal=self.refusal.code if self.refusal else None,
            source=request.source,
            policy=self.policy.digest,
            detectors=self.policy.detector_versions,
            latency=time.perf_counter() - self.started,
            status=response.status if response else None,
            tables=response.tables if response else (),
            items=self.items,
        )

    def outcome(self) -> Outcome:
        """With neither a response nor a refusal, the backend has sent the write to review."""
        answer = self.response or self.refusal
        code = self.refusal.code if self.refusal else None
        return Outcome(answer.status if answer else 202, self.items, self.action, code)

    def _raise_to(self, action: Action, would_be: Action) -> None:
        self.action = strictest((self.action, action))
        self.would_be = strictest((self.would_be, would_be))

"""The one path that all traffic takes: read, screen, decide, log, forward, and the same way back."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from memsieve.detectors.scanner import DetectorFailure
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.db import DatabaseError, Overloaded
from memsieve.proxy.exchange import Backend, NeedsReview, Refusal, Request, Response
from memsieve.proxy.gateway import ownership, withholding
from memsieve.proxy.gateway.live import Live
from memsieve.proxy.gateway.metrics import Metrics
from memsieve.proxy.gateway.screening import Screened, Screener, add_matches
from memsieve.proxy.gateway.settings import BackendSettings, Limits
from memsieve.proxy.gateway.transit import Transit
from memsieve.proxy.identity import access
from memsieve.proxy.identity.rates import Rates
from memsieve.proxy.incident.quarantine import Held, QuarantineFull
from memsieve.proxy.profiles.language import Reply
from memsieve.proxy.profiles.profile import Profile, reply, unknown_route
from memsieve.proxy.profiles.reader import Reader
from memsieve.proxy.profiles.reading import Reading
from memsieve.rules.operation import Item
from memsieve.rules.verdict import Action, Match

_T = TypeVar("_T")

_INLINE_BYTES = 32_768
"""A larger body is screened on a thread, so that it does not hold up other callers."""
_HELD = Reply(status=202, body={"status": "quarantined", "quarantine_id": "{quarantine_id}"})
_RETRY = {"Retry-After": "1"}

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Pipeline:
    settings: BackendSettings
    limits: Limits
    backend: Backend
    reader: Reader
    screener: Screener
    live: Live
    rates: Rates
    log: AuditLog
    metrics: Metrics

    @property
    def profile(self) -> Profile:
        return self.reader.profile

    async def handle(self, request: Request) -> Response:
        """Never raises: whatever goes wrong becomes a refusal in the API's own shape."""
        transit = self._begin(request)
        try:
            transit.routing = self.profile.match(request.method, request.path)
            response = await self._pass(transit)
        except Exception as error:
            response = await self._refuse(transit, _as_refusal(error))
        return self._finish(transit, response)

    async def refuse(self, request: Request, refusal: Refusal) -> Response:
        """Log and answer a request that its transport has turned away."""
        transit = self._begin(request)
        return self._finish(transit, await self._refuse(transit, refusal))

    def _begin(self, request: Request) -> Transit:
        return Transit(request, self.settings.name, self.live.policy, unknown_route(request.method))

    async def _pass(self, transit: Transit) -> Response:
        asked = await self._screen_request(transit)
        if transit.routing.route.operation in access.READING:
            # Nothing is stored, so one row, written before the answer goes out, tells all.
            transit.response = await self.backend.send(_forwarded(transit, asked))
            return await self._screen_response(transit, transit.response)

        held, proceed = withholding.hold_writes(transit, asked) if asked.stops else ([], True)
        await self._record(transit, held)
        if proceed:
            try:
                transit.response = await self.backend.send(_forwarded(transit, asked))
            except NeedsReview as review:
                held = await self._hold_for(transit, asked, review)
            else:
                return _naming(held, await self._screen_response(transit, transit.response))
        shape = transit.routing.route.empty or _HELD
        return _naming(held, reply(shape, quarantine_id=held[0].id, decision_id=transit.id))

    async def _screen_request(self, transit: Transit) -> Screened:
        request, routing = transit.request, transit.routing
        principal, kind, size = request.principal, routing.route.operation, len(request.body)
        if request.reviewer is None:
            if self.screener.sanctions.frozen(principal.name):
                raise Refusal(403, "frozen", "an operator has frozen this principal")
            await self.rates.admit(principal)
        access.require_route(principal, routing)

        reading = await self._work(size, lambda: self.reader.request(request, routing))
        if routing.route.lookup:
            await ownership.look_up_owners(
                self.backend, self.reader, request, routing.route, reading
            )
        transit.subjects = reading.subjects()
        access.require_subjects(principal, routing, reading)

        asked = transit.asked = await self._work(
            size, lambda: self.screener.request(transit.policy, request, routing, reading)
        )
        # An unknown GET may store what it is sent, and there is no success to answer it with.
        if asked.action is Action.BLOCK or (kind in access.READING and asked.stops):
            raise Refusal(403, "blocked", f"blocked by memsieve: {asked.reasons()}")
        return asked

    async def _screen_response(self, transit: Transit, response: Response) -> Response:
        principal, routing = transit.request.principal, transit.routing
        scopes = access.scopes_for(principal, routing.route.operation)

        def screen() -> tuple[Response, list[Held]]:
            reading = self.reader.response(
                response, routing.route, Item((), subjects=transit.subjects)
            )
            answered = transit.answered = self.screener.response(
                transit.policy, principal, scopes, routing.name, reading
            )
            if answered.action is Action.ALLOW:
                return response, []
            held = withholding.hold_reads(transit, answered)
            return self._amended(transit, answered, reading, response), held

        screened, held = await self._work(len(response.body), screen)
        await self._record(transit, held)
        if transit.answered and routing.route.operation in access.READING:
            self.screener.behaviour.note_recall(principal.name, transit.answered.fingerprints())
        return screened

    def _amended(
        self, transit: Transit, answered: Screened, reading: Reading, response: Response
    ) -> Response:
        route = transit.routing.route
        is_read = route.operation in access.READING
        if lost := withholding.withhold(answered, whole_may_go=is_read):
            refusal = Refusal(403, "withheld", f"withheld by memsieve: {answered.reasons()}")
            if withholding.is_foreign(lost[0]):
                owners = lost[0].entry.item.subjects
                principal = transit.request.principal
                refusal = ownership.denial(self.profile, principal, route.operation, owners)
            elif route.empty and is_read:
                return reply(route.empty, decision_id=transit.id)
            return self.profile.error(refusal, transit.id)
        if "no-transform" in ",".join(response.headers.getall("Cache-Control", ())).lower():
            # RFC 9110 section 7.7: it may not be changed, and it cannot go out as it is.
            raise Refusal(403, "no_transform", "the answer needs changes, but forbids them")
        return reading.message.into_response(response)

    async def _hold_for(self, transit: Transit, asked: Screened, review: NeedsReview) -> list[Held]:
        match = Match(review.rule, Action.QUARANTINE)
        asked.items[0].verdict = add_matches(asked.items[0].verdict, match)
        asked.sum_up()
        held = [withholding.hold_whole(transit, asked)]
        await self._record(transit, held)
        return held

    async def _record(self, transit: Transit, held: Sequence[Held] = ()) -> None:
        """The first call writes the operation's row. A second adds what came of it."""
        if transit.logged is None:
            decision = transit.decision()
            await self.log.record(decision, held)
            transit.logged = decision
        elif held or transit.action is not transit.logged.action:
            await self.log.amend(transit.logged, transit.outcome(), held)
        else:
            self.log.conclude(transit.logged, transit.outcome())

    async def _refuse(self, transit: Transit, refusal: Refusal) -> Response:
        transit.refusal = refusal
        self.metrics.refusals(refusal.code).inc()
        try:
            await self._record(transit)
        except (DatabaseError, Overloaded):
            logger.error(
                "a refusal could not be logged", extra={"fields": {"decision": transit.id}}
            )
        return self.profile.error(refusal, transit.id)

    def _finish(self, transit: Transit, response: Response) -> Response:
        action, kind = transit.action, transit.routing.route.operation
        response.headers["Memsieve-Action"] = action.value
        response.headers["Memsieve-Decision"] = transit.id
        self.metrics.decisions(action.value, kind.value).inc()
        self.metrics.duration(kind.value).observe(time.perf_counter() - transit.started)
        for side in transit.sides:
            self.metrics.count(side.matches, side.scores)
        if action is not Action.ALLOW or transit.refusal:
            fields = {
                "decision": transit.id,
                "operation": kind,
                "route": transit.routing.name,
                "status": response.status,
                "refusal": transit.refusal_code,
                "rules": sorted({match.rule for match in transit.matches()}),
            }
            level = logging.DEBUG if action is Action.REDACT else logging.INFO
            logger.log(level, action.value, extra={"fields": fields})
        return response

    async def _work(self, size: int, job: Callable[[], _T]) -> _T:
        if size <= _INLINE_BYTES:
            return job()
        return await asyncio.wait_for(asyncio.to_thread(job), self.limits.screening_seconds)


def _forwarded(transit: Transit, asked: Screened) -> Request:
    return asked.reading.message.into_request(transit.request)


def _naming(held: Sequence[Held], response: Response) -> Response:
    """Most clients cannot tell a held write from a stored one by its body."""
    if held:
        response.headers["Memsieve-Quarantine"] = ", ".join(item.id for item in held[:100])
    return response


def _as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case Overloaded():
            return Refusal(503, "overloaded", "too many decisions wait to be logged", _RETRY)
        case QuarantineFull():
            return Refusal(503, "quarantine_full", "the write needs review, and the queue is full")
        case TimeoutError():
            return Refusal(503, "screening_timeout", "screening took longer than its limit")
    logger.error("a request failed", exc_info=error)
    match error:
        case DatabaseError():
            return Refusal(503, "audit_unavailable", "the decision could not be logged", _RETRY)
        case DetectorFailure():
            return Refusal(503, "detector_failed", f"the {error.detector} detector failed")
    return Refusal(500, "internal_error", "memsieve failed; its log has the details")

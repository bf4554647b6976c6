"""Tells the log, the metrics and the caller what became of a request."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass

from memsieve.detectors.scanner import DetectorFailure
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.audit.records import new_id
from memsieve.proxy.db import DatabaseError, Overloaded
from memsieve.proxy.exchange import Refusal, Response
from memsieve.proxy.gateway.load import NoRoom, keep_step
from memsieve.proxy.gateway.metrics import Metrics
from memsieve.proxy.gateway.transit import Transit
from memsieve.proxy.incident.quarantine import Held, QuarantineFull
from memsieve.rules.verdict import Action

_RETRY = {"Retry-After": "1"}

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Recorder:
    log: AuditLog
    metrics: Metrics

    async def record(self, transit: Transit, held: Sequence[Held] = ()) -> None:
        """The first call writes the operation's row. A later one adds what came of it."""
        await keep_step()
        if transit.logged is None:
            decision = transit.decision()
            try:
                await self.log.record(decision, held)
            except DatabaseError:
                # A commit that reports failure may have happened, and no two rows share an id.
                transit.id = new_id()
                raise
            transit.logged, transit.items = decision, []
        elif held or transit.action is not transit.logged.action:
            await self.log.amend(transit.logged, transit.outcome(), held)
        else:
            self.log.conclude(transit.logged, transit.outcome())

    async def record_failure(self, transit: Transit, error: Exception) -> Refusal:
        refusal = _as_refusal(error)
        if transit.logged and (transit.response or isinstance(error, NoRoom)):
            refusal = _after_forwarding(refusal)
        transit.refuse(refusal)
        try:
            await self.record(transit)
        except (DatabaseError, Overloaded) as failure:
            fields = {"decision": transit.id, "refusal": refusal.code}
            logger.error("a refusal could not be logged", extra={"fields": fields})
            if not transit.logged and refusal.status != 503:
                # It would name a decision that nobody could look up.
                transit.refuse(refusal := _as_refusal(failure))
        self.metrics.refusals(refusal.code).inc()
        return refusal

    def finish(self, transit: Transit, response: Response) -> Response:
        action, kind = transit.action, transit.routing.route.operation
        response.headers["Memsieve-Action"] = action
        response.headers["Memsieve-Decision"] = transit.id
        self.metrics.decisions(action, kind).inc()
        self.metrics.duration(kind).observe(time.perf_counter() - transit.started)
        self.metrics.count(transit.matches, transit.scores)
        if action is not Action.ALLOW or transit.refusal:
            fields = {
                "decision": transit.id,
                "operation": kind,
                "route": transit.routing.name,
                "status": response.status,
                "refusal": transit.refusal and transit.refusal.code,
                "rules": transit.rules(),
            }
            level = logging.DEBUG if action is Action.REDACT else logging.INFO
            logger.log(level, action.value, extra={"fields": fields})
        return response


def _after_forwarding(refusal: Refusal) -> Refusal:
    """A 503 invites the caller to try again, and this write may have been stored."""
    if refusal.status != 503:
        return refusal
    return Refusal(502, refusal.code, f"the request was passed on, but then {refusal.message}")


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
        case DatabaseError():
            # No traceback: an outage would print one for each request, perhaps to the full disk.
            logger.error("a database failed", extra={"fields": {"cause": str(error)}})
            return Refusal(503, "audit_unavailable", "the decision could not be logged", _RETRY)
    logger.error("a request failed", exc_info=error)
    if isinstance(error, DetectorFailure):
        return Refusal(503, "detector_failed", f"the {error.detector} detector failed")
    return Refusal(500, "internal_error", "memsieve failed; its log has the details")

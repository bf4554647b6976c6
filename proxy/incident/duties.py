"""What a running server does for incident response without being asked."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from memsieve.proxy.incident import whereabouts
from memsieve.proxy.incident.acts import Operator
from memsieve.proxy.incident.bookmarks import Bookmarks
from memsieve.proxy.incident.settings import SweepSettings
from memsieve.proxy.incident.sweep import sweep
from memsieve.proxy.incident.webhook import Webhook
from memsieve.proxy.service import Service

_WEBHOOK_SECONDS = 0.5
_SCHEDULE_SECONDS = 60

logger = logging.getLogger(__name__)


@asynccontextmanager
async def on_duty(service: Service) -> AsyncIterator[None]:
    """Any number of workers may be: each announcement and each sweep falls to one of them."""
    whereabouts.record(service.config)
    settings, tasks = service.config.incident, []
    if settings.webhook:
        announce = Webhook(service, settings.webhook).announce
        tasks.append(asyncio.create_task(_repeat(announce, _WEBHOOK_SECONDS)))
    if settings.sweep:
        job = partial(_sweep_if_due, service, settings.sweep, Bookmarks(service.ledger))
        pause = min(_SCHEDULE_SECONDS, settings.sweep.every_hours * 3600)
        tasks.append(asyncio.create_task(_repeat(job, pause)))
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _repeat(job: Callable[[], Awaitable[object]], seconds: float) -> None:
    while True:
        try:
            await job()
        except Exception as error:
            logger.error("a background task failed", exc_info=error)
        await asyncio.sleep(seconds)


async def _sweep_if_due(service: Service, settings: SweepSettings, bookmarks: Bookmarks) -> None:
    async def turn(seconds: float) -> bool:
        return await asyncio.to_thread(bookmarks.take_turn, "sweep", seconds)

    if not await turn(settings.every_hours * 3600):
        return
    # The turn is renewed throughout, so that a long sweep is not joined by the next.
    renewing = asyncio.create_task(_repeat(partial(turn, 0), settings.every_hours * 1800))
    try:
        reports = await sweep(service, Operator("memsieve", "on schedule"), apply=settings.apply)
    finally:
        renewing.cancel()
    for report in reports:
        fields = {
            "backend": report.backend,
            "screened": report.screened,
            "flagged": len(report.findings),
            "notes": report.notes,
        }
        level = logging.INFO if report.complete and not report.findings else logging.WARNING
        logger.log(level, "swept", extra={"fields": fields})

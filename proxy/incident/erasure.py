"""Erasing a subject from every backend and from memsieve's own data, with a receipt."""

import asyncio
import re
from datetime import datetime

from msgspec import Struct

from memsieve.proxy.audit.erasure import forget
from memsieve.proxy.exchange import Refusal
from memsieve.proxy.gateway.lookups import MISSING
from memsieve.proxy.incident.acts import MEMSIEVE, Operator, operator_principal, tenants_of
from memsieve.proxy.incident.bookmarks import Bookmarks
from memsieve.proxy.incident.holdings import Holdings, Stored
from memsieve.proxy.profiles.message import decode_json
from memsieve.proxy.service import Service
from memsieve.rules.errors import UserError, remedy

_BEYOND_REACH = (
    "backups, and exports of the log that were made earlier",
    "mentions of the subject in other subjects' memories, and in reasons given for acts on those",
)
_NAMESAKES = "a renamed principal's old name, in the config and on what it wrote for other subjects"


class Cleared(Struct):
    """What became of the subject in one backend. A count is None where it could not be taken."""

    backend: str
    found: int | None = None
    remaining: int | None = None
    verified: bool = False
    """It was listed again afterwards, and nothing was left."""
    not_removed: list[str] = []


class Receipt(Struct, kw_only=True):
    subject: str
    decision_id: str
    """The erasure's row in the log, which does not name the subject."""
    time: datetime
    backends: list[Cleared]
    log_rows: int
    held: int
    principals: list[str]
    """The new names of those that were named after the subject."""
    not_removed: list[str]
    complete: bool


async def preview(service: Service, subject: str, tenant: str = "default") -> dict[str, int | None]:
    """How many memories each backend holds of the subject."""
    counts: dict[str, int | None] = {}
    for holdings in _holdings(service, subject, MEMSIEVE, tenant):
        name = holdings.pipeline.settings.name
        try:
            counts[name] = len(await _list(holdings, subject))
        except Refusal:
            counts[name] = None
    return counts


async def erase(service: Service, subject: str, by: Operator, tenant: str = "default") -> Receipt:
    """Safe to repeat, which is how one that a backend's outage left incomplete is finished."""
    backends = [await _clear(each, subject) for each in _holdings(service, subject, by, tenant)]
    await service.log.flush()
    await asyncio.to_thread(lambda: Bookmarks(service.ledger).drop_all())
    forgotten = await asyncio.to_thread(forget, service.ledger, subject, tenant)
    name = rf"(?<![a-z0-9]){re.escape(subject.partition(':')[2])}(?![a-z0-9])"
    nameless = (
        re.sub(name, "[erased]", text, flags=re.IGNORECASE) for text in (by.name, by.reason)
    )
    act = Operator(*nameless).act("erase", tenant=tenant)
    await service.log.record(act)
    others = sorted(_tenants(service) - {tenant})
    return Receipt(
        subject=subject,
        decision_id=act.id,
        time=act.time,
        backends=backends,
        log_rows=forgotten.rows,
        held=forgotten.held,
        principals=forgotten.principals,
        not_removed=[
            *_BEYOND_REACH,
            *([_NAMESAKES] if forgotten.principals else []),
            *(f"whatever the tenant {other} has" for other in others),
        ],
        complete=all(cleared.verified for cleared in backends),
    )


def _tenants(service: Service) -> set[str]:
    return {t for pipeline in service.pipelines.values() for t in tenants_of(service, pipeline)}


def _holdings(service: Service, subject: str, by: Operator, tenant: str) -> list[Holdings]:
    # To several backends, a star means everybody.
    if not re.fullmatch(r"[^:*\s]+:[^*\s](?:[^*]*[^*\s])?", subject):
        raise UserError(f'"{subject}" is not one subject; write it like user:alice')
    if tenant not in (known := _tenants(service)):
        raise UserError(f'no tenant is named "{tenant}"; {remedy(tenant, sorted(known))}')
    principal = operator_principal(by, tenant)
    return [Holdings(pipeline, principal) for pipeline in service.pipelines.values()]


async def _clear(holdings: Holdings, subject: str) -> Cleared:
    """These calls go around the pipeline, which would write the name into the log afresh."""
    erasure = holdings.pipeline.profile.spec.erase
    cleared = Cleared(holdings.pipeline.settings.name, not_removed=list(erasure.leaves))
    try:
        if holdings.can_list(subject):
            cleared.found = len(await _list(holdings, subject))
        # Where memories were found, a 404 means a wrong route, and so history left behind.
        harmless = () if cleared.found else MISSING
        for call in erasure.calls:
            if call.suits(subject.partition(":")[0]):
                request = holdings.request(call, holdings.about(subject))
                if (answer := await holdings.send(request, harmless)) and erasure.leaves_at:
                    cleared.not_removed += (
                        erasure.leaves_at.get({"body": decode_json(answer.body)}) or ()
                    )
        cleared.remaining = len(await _delete_singly(holdings, subject))
    except Refusal as refusal:
        cleared.not_removed.append(f"whatever it still holds: {refusal.message}")
        return cleared
    cleared.verified = not cleared.remaining
    if cleared.remaining:
        cleared.not_removed.append(
            f"{cleared.remaining:,} memories that are shared, or that it lists still;"
            " if it deletes in the background, erase again later"
        )
    return cleared


async def _delete_singly(holdings: Holdings, subject: str) -> list[Stored]:
    """Lists and deletes until nothing new is listed, and returns what is left."""
    tried = set()
    while True:
        left = await _list(holdings, subject)
        fresh = [stored for stored in left if stored.identity not in tried]
        if not fresh:
            return left
        for stored in fresh:
            tried.add(stored.identity)
            if stored.kind.delete and not _is_shared(stored, subject):
                await holdings.send(holdings.request_on(stored, stored.kind.delete), MISSING)


async def _list(holdings: Holdings, subject: str) -> list[Stored]:
    if not holdings.can_list(subject):
        raise Refusal(501, "no_listing", "its profile cannot list a subject's memories")
    return [stored async for stored in holdings.of_subject(subject)]


def _is_shared(stored: Stored, subject: str) -> bool:
    """Another type of subject, a run say, only narrows the owner's memories down."""
    peers = ("shared:", f"{subject.partition(':')[0]}:")
    return any(s != subject and s.startswith(peers) for s in stored.entry.item.subjects)

"""A request that names a memory by id alone is checked against that memory's owner first."""

import asyncio
from dataclasses import replace

from memsieve.proxy.exchange import Backend, Refusal, Request
from memsieve.proxy.identity import access
from memsieve.proxy.identity.principal import EVERYTHING, Principal
from memsieve.proxy.profiles.language import Route
from memsieve.proxy.profiles.profile import Profile
from memsieve.proxy.profiles.reader import Reader
from memsieve.proxy.profiles.reading import Reading
from memsieve.rules.operation import Item, Kind

_AT_ONCE = 16
_ABOUT_THE_WRITE = ("content-", "if-", "idempotency-")


def not_found() -> Refusal:
    return Refusal(404, "not_found", "no such memory")


def denial(profile: Profile, principal: Principal, kind: Kind, owners: tuple[str, ...]) -> Refusal:
    hidden = profile.spec.foreign == "missing" and not access.covers(principal.read, owners)
    return not_found() if hidden else access.out_of_scope(kind)


async def look_up_owners(
    backend: Backend, reader: Reader, request: Request, route: Route, reading: Reading
) -> None:
    """Give each item the owner of the memory that it names, or refuse the request."""
    scopes = access.scopes_for(request.principal, route.operation)
    if route.lookup is None or (scopes.unlimited and route.operation in access.READING):
        return
    entries = reading.entries or [reading.envelope]
    for start in range(0, len(entries), _AT_ONCE):
        batch = entries[start : start + _AT_ONCE]
        found = await asyncio.gather(
            *(_fetch(backend, reader, request, route.lookup, entry.item.id) for entry in batch)
        )
        for entry, stored in zip(batch, found, strict=True):
            if stored is None:
                if not scopes.unlimited:
                    raise not_found()
                continue
            if not access.covers(scopes, stored.subjects):
                raise denial(reader.profile, request.principal, route.operation, stored.subjects)
            entry.stored = replace(stored, fields=())
            entry.item.subjects = tuple(dict.fromkeys(stored.subjects + entry.item.subjects))


async def _fetch(
    backend: Backend, reader: Reader, cause: Request, call: str, item_id: str | None
) -> Item | None:
    if item_id is None:
        return None
    # A caller may be allowed to write what it may not read. It is shown nothing of this answer.
    request = reader.profile.call(call, replace(cause.principal, read=EVERYTHING), {"id": item_id})
    request.headers.extend(
        pair for pair in cause.headers.items() if not pair[0].lower().startswith(_ABOUT_THE_WRITE)
    )
    route = reader.profile.match(request.method, request.path).route
    response = await backend.send(request)
    if response.status in (400, 404, 410, 422):
        return None
    if response.status != 200:
        status = response.status if response.status in (401, 403, 429) else 502
        message = f"the memory's owner could not be checked: the backend answered {response.status}"
        raise Refusal(status, "lookup_failed", message)
    entries = reader.response(response, route, Item(())).entries
    return entries[0].item if entries else None

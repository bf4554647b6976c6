"""What the backend holds now, for the requests that cannot be judged without knowing it."""

import asyncio
from collections.abc import Collection
from copy import deepcopy, replace
from dataclasses import dataclass
from typing import Any

from memsieve.proxy.exchange import Backend, Refusal, Request
from memsieve.proxy.gateway import preserving, withholding
from memsieve.proxy.gateway.screening import Screener
from memsieve.proxy.gateway.transit import Transit
from memsieve.proxy.identity import access
from memsieve.proxy.identity.principal import EVERYTHING, Principal
from memsieve.proxy.profiles.calls import Call
from memsieve.proxy.profiles.profile import Profile, Routing
from memsieve.proxy.profiles.reader import Reader
from memsieve.proxy.profiles.reading import Entry, Reading
from memsieve.proxy.profiles.subjects import ANYONE
from memsieve.rules.operation import Kind

AT_ONCE = 16
MISSING = (404, 410)
NOT_AN_ID = (*MISSING, 400, 414, 422)

_ABOUT_THE_WRITE = ("accept", "content-", "if-", "idempotency-")
_UNCHECKED = "the stored memory could not be checked: the backend answered"


def not_found() -> Refusal:
    return Refusal(404, "not_found", "no such memory")


def denial(profile: Profile, principal: Principal, kind: Kind, owners: tuple[str, ...]) -> Refusal:
    hidden = profile.spec.foreign == "missing" and not access.covers(principal.read, owners)
    return not_found() if hidden else access.out_of_scope(kind)


@dataclass(frozen=True, slots=True)
class Lookups:
    backend: Backend
    reader: Reader
    screener: Screener

    async def check_owners(self, transit: Transit, call: str, reading: Reading) -> None:
        """Give each item the owner of the memory that its id names, or refuse the request."""
        kind = transit.routing.route.operation
        scopes = access.scopes_for(transit.request.principal, kind)
        if scopes.unlimited and kind in access.READING:
            return
        needed = transit.routing.route.lookup_if
        if needed and needed.get(reading.message.document) is None:
            return
        entries = [entry for entry in reading.entries if not entry.parent] or [reading.envelope]
        for start in range(0, len(entries), AT_ONCE):
            batch = entries[start : start + AT_ONCE]
            found = await asyncio.gather(*(self._stored(transit, call, entry) for entry in batch))
            for entry, stored in zip(batch, found, strict=True):
                if stored:
                    self._adopt(transit.request, kind, entry, stored)
                elif if_new := transit.routing.route.if_new:
                    owners = if_new.render_each(entry.root, ANYONE)
                    entry.item.subjects = tuple(dict.fromkeys((*owners, *entry.item.subjects)))
                elif not scopes.unlimited:
                    raise not_found()

    async def check_within(self, transit: Transit, call: str, reading: Reading) -> None:
        """Give the whole request an owner. Even an unlimited caller's has to be in the log."""
        principal, kind = transit.request.principal, transit.routing.route.operation
        fetched = await self.fetch(transit, call, {"item": reading.message.document})
        owners = fetched[1].everything[0].item.subjects if fetched else ()
        if not access.covers(access.scopes_for(principal, kind), owners):
            raise denial(self.reader.profile, principal, kind, owners) if fetched else not_found()
        for entry in reading.everything:
            entry.item.subjects = tuple(dict.fromkeys(owners + entry.item.subjects))

    async def preserve(self, transit: Transit, call: str, reading: Reading) -> None:
        """Put back into a whole-document write whatever a read would have kept from the caller."""
        document = reading.message.document
        if "body" not in document or not (
            fetched := await self.fetch(transit, call, {"item": document})
        ):
            return
        routing, current = fetched
        stored = deepcopy(current.message.document.get("body"))
        if transit.request.reviewer:
            body = preserving.add_to(stored, document["body"])
        else:
            principal = replace(transit.request.principal, read=EVERYTHING)
            shown = self.screener.response(transit.policy, principal, routing, current)
            if withholding.withhold(transit.policy, shown, whole_may_go=True):
                raise Refusal(403, "withheld", "this would overwrite a document that is withheld")
            view = current.message.document.get("body")
            body = preserving.restore(stored, view, document["body"], current.removed())
        if body != document["body"]:
            document["body"], reading.message.body_changed = body, True

    def _adopt(self, request: Request, kind: Kind, entry: Entry, stored: Entry) -> None:
        owners = stored.item.subjects
        if not access.covers(access.scopes_for(request.principal, kind), owners):
            raise denial(self.reader.profile, request.principal, kind, owners)
        flag = stored.traits.read_only
        locked = flag and any(container[key] for container, key in flag.places(stored.root))
        if locked and kind not in access.READING and not request.reviewer:
            raise Refusal(403, "read_only", "this memory is read-only to agents")
        entry.stored = replace(stored.item, fields=())
        entry.item.subjects = tuple(dict.fromkeys(owners + entry.item.subjects))

    async def _stored(self, transit: Transit, call: str, entry: Entry) -> Entry | None:
        fetched = await self.fetch(transit, call, {"id": entry.item.id}) if entry.item.id else None
        if not fetched:
            return None
        # A session whose events have all expired still has its owner.
        first = fetched[1].everything[0]
        return first if fetched[1].entries or first.item.subjects else None

    async def fetch(
        self,
        transit: Transit,
        call: str | Call,
        values: dict[str, Any],
        absent: Collection[int] = NOT_AN_ID,
    ) -> tuple[Routing, Reading] | None:
        """None where the backend's status is among `absent`."""
        # A caller may be allowed to write what it may not read. It is shown nothing of this answer.
        principal = replace(transit.request.principal, read=EVERYTHING)
        profile = self.reader.profile
        call = profile.spec.calls[call] if isinstance(call, str) else call
        request = call.request(principal, transit.routing.parameters | values)
        request.headers.extend(
            (name, value)
            for name, value in transit.request.headers.items()
            if not name.lower().startswith(_ABOUT_THE_WRITE)
        )
        routing = profile.match(request.method, request.path)
        response = await self.backend.send(request)
        if response.stream:
            await response.stream.aclose()
            raise Refusal(502, "lookup_failed", f"{_UNCHECKED} with a stream")
        if response.status in absent:
            return None
        if response.status != 200:
            status = response.status if response.status in (401, 403, 429) else 502
            raise Refusal(status, "lookup_failed", f"{_UNCHECKED} {response.status}")
        named = self.reader.request(request, routing).subjects()
        return routing, self.reader.response(response, routing, named)

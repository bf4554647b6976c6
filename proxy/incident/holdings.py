"""What a backend holds, reached by its profile's `contents`. Nothing read here is screened."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway import paging
from memsieve.proxy.gateway.lookups import MISSING, NOT_AN_ID
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.identity.principal import Principal
from memsieve.proxy.incident.acts import MEMSIEVE, UPKEEP, Operator, operator_principal, tenants_of
from memsieve.proxy.profiles.calls import Call, Contents, Listing
from memsieve.proxy.profiles.profile import Routing
from memsieve.proxy.profiles.reading import Entry, Reading
from memsieve.proxy.service import Service
from memsieve.rules.errors import UserError
from memsieve.rules.operation import Item

Values = Mapping[str, Any]


class Shelf(NamedTuple):
    """One run of pages: all of a kind, or what one agent or collection has of it."""

    kind: Contents
    listing: Listing
    values: Values

    @property
    def start(self) -> Any:
        return paging.first_place(self.listing)


class Stored(NamedTuple):
    entry: Entry
    kind: Contents
    values: Values

    @property
    def identity(self) -> tuple[tuple[str, ...], str]:
        return self.entry.item.subjects, self.entry.item.id or self.entry.text


class Page(NamedTuple):
    routing: Routing
    reading: Reading
    items: list[Stored]
    following: Any
    """The next page's place; None after the last."""


@dataclass(slots=True)
class Holdings:
    """Whatever goes wrong with the backend is raised as a `Refusal`."""

    pipeline: Pipeline
    principal: Principal
    cut_short: bool = False
    """Some listing gave as many items as it can, so there may be more."""

    @property
    def kinds(self) -> list[Contents]:
        return list(self.pipeline.profile.spec.contents.values())

    async def everything(self) -> AsyncIterator[Stored]:
        async for stored in self._items(None):
            yield stored

    async def of_subject(self, subject: str) -> AsyncIterator[Stored]:
        async for stored in self._items(subject):
            if subject in stored.entry.item.subjects:
                yield stored

    def can_list(self, subject: str | None = None) -> bool:
        return any(_chain(kind, subject) for kind in self.kinds)

    async def fetch(self, id: str, subjects: Sequence[str] = ()) -> Page | None:
        """A page of this one item. Some APIs find it only with the help of its `subjects`."""
        values = {"id": id, **(self.about(subjects[0]) if subjects else {})}
        for kind in self.kinds:
            try:
                request = self.request(kind.fetch, values) if kind.fetch else None
            except Refusal, UnicodeError:  # not an id of this kind
                continue
            if request and (answer := await self._read(request, NOT_AN_ID)):
                entries = [entry for entry in answer[1].entries if entry.item.id == id]
                if entries:
                    return Page(*answer, [Stored(entries[0], kind, values)], None)
        return None

    async def shelves(self, subject: str | None = None) -> AsyncIterator[Shelf]:
        for kind in self.kinds:
            if not (chain := _chain(kind, subject)):
                continue
            found: list[Values] = [self.about(subject) if subject else {}]
            for listing in chain[:-1]:
                found = [
                    {**values, "parent": parent}
                    for values in found
                    for parent in await self._parents(Shelf(kind, listing, values))
                ]
            for values in found:
                yield Shelf(kind, chain[-1], values)

    async def page(self, shelf: Shelf, place: Any) -> Page | None:
        """None if the shelf is not there, as an erased subject's is not."""
        listing = shelf.listing
        request = self.request(listing, {**shelf.values, "next": place})
        # At the top of a whole backend, a 404 can only mean a wrong URL or profile.
        if not (answer := await self._read(request, MISSING if shelf.values else ())):
            return None
        document = answer[1].message.document
        found = [] if listing.each else [e for e in answer[1].entries if not e.parent]
        ids = [entry.item.id for entry in found] or [
            parent.get("id") if type(parent) is dict else None
            for parent in _each(listing, document)
        ]
        self.cut_short |= listing.most is not None and len(ids) >= listing.most
        following = paging.next_place(listing, place, document, ids)
        if following is not None and following == place:
            raise endless(listing)
        items = [Stored(entry, shelf.kind, shelf.values) for entry in found]
        return Page(*answer, items, following)

    def about(self, subject: str) -> Values:
        type, _, id = subject.partition(":")
        keys = (key for key, named in self.pipeline.profile.spec.subjects.items() if named == type)
        return {
            "subject": subject,
            "subject_type": type,
            "subject_id": id,
            "subject_key": next(keys, None),
        }

    def request(self, call: Call, values: Values) -> Request:
        request = call.request(self.principal, values)
        request.reviewer, request.source = self.principal.name, UPKEEP
        return request

    def request_on(self, stored: Stored, call: Call, content: Any = None) -> Request:
        """Unless given `content`, with the item as it stands now, redactions included."""
        item = stored.entry.item
        owner = self.about(item.subjects[0]) if item.subjects else {}
        values = {**stored.values, **owner, "id": item.id, "item": content or stored.entry.root}
        return self.request(call, values)

    async def send(self, request: Request, harmless: Sequence[int] = ()) -> Response | None:
        """None for a status that is `harmless`."""
        response = await self.pipeline.backend.send(request)
        if response.status in harmless:
            return None
        if not 200 <= response.status < 300:
            message = f"the backend answered {response.status}"
            if response.status in (401, 403):
                message += "; memsieve needs a key of its own, in the backend's key_env"
            raise Refusal(502, "call_failed", message)
        return response

    async def _read(
        self, request: Request, harmless: Sequence[int]
    ) -> tuple[Routing, Reading] | None:
        reader = self.pipeline.reader
        routing = reader.profile.match(request.method, request.path)
        if not (response := await self.send(request, harmless)):
            return None
        subjects = reader.request(request, routing).subjects()
        return routing, reader.response(response, routing, subjects)

    async def _pages(self, shelf: Shelf) -> AsyncIterator[Page]:
        place, previous = shelf.start, None
        while True:
            if not (page := await self.page(shelf, place)):
                return
            if previous and page.reading.message.document == previous.reading.message.document:
                raise endless(shelf.listing)
            yield page
            if (place := page.following) is None:
                return
            previous = page

    async def _parents(self, shelf: Shelf) -> list[Any]:
        return [
            parent
            async for page in self._pages(shelf)
            for parent in _each(shelf.listing, page.reading.message.document)
        ]

    async def _items(self, subject: str | None) -> AsyncIterator[Stored]:
        """Once each, though two shelves may share an item."""
        seen: set[int] = set()
        async for shelf in self.shelves(subject):
            async for page in self._pages(shelf):
                for stored in page.items:
                    if (mark := hash((id(stored.kind), stored.identity))) not in seen:
                        seen.add(mark)
                        yield stored


def all_holdings(service: Service, by: Operator) -> list[Holdings]:
    """Each backend's. The store keeps tenants apart; a fronted API has one set of contents."""
    return [
        Holdings(pipeline, operator_principal(by, tenant))
        for pipeline in service.pipelines.values()
        for tenant in tenants_of(service, pipeline)[: 1 if pipeline.settings.url else None]
    ]


async def stored_items(service: Service) -> AsyncIterator[tuple[str, Item]]:
    """All that every backend holds, each with its backend's name, or a `UserError`."""
    for holdings in all_holdings(service, MEMSIEVE):
        name = holdings.pipeline.settings.name
        if not holdings.can_list():
            raise UserError(
                f'backend "{name}": its profile cannot list what it holds; add contents'
            )
        try:
            async for stored in holdings.everything():
                yield name, stored.entry.item
        except Refusal as refusal:
            raise UserError(f'backend "{name}": {refusal.message}') from None


def _chain(kind: Contents, subject: str | None) -> Sequence[Listing]:
    suits = subject and all(step.suits(subject.partition(":")[0]) for step in kind.list_subject)
    return (suits and kind.list_subject) or kind.list


def _each(listing: Listing, document: Any) -> list[Any]:
    return [parent[key] for parent, key in listing.each.places(document)] if listing.each else []


def endless(listing: Listing) -> Refusal:
    """A backend that ignores the place would be asked for ever."""
    message = f"{listing.route} gave the same page twice; check the profile's paging"
    return Refusal(502, "endless_listing", message)

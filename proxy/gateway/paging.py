"""Turning pages. One that filtering has emptied must not look like the end of a listing."""

from collections.abc import Sequence
from typing import Any

from memsieve.proxy.gateway.screening import Screened
from memsieve.proxy.profiles.calls import Listing
from memsieve.proxy.profiles.language import Paging
from memsieve.proxy.profiles.message import Message
from memsieve.proxy.profiles.reading import Reading

MOST_PAGES = 1000


def first_place(listing: Listing) -> int | None:
    return {"offset": 0, "page": 1}.get(listing.paging or "")


def next_place(listing: Listing, place: Any, document: Any, ids: Sequence[object]) -> Any:
    """For a listing of memsieve's own, given the ids on the page at `place`. None at the end."""
    more = listing.next.get(document) if listing.next else ids
    if not (listing.paging and more):
        return None
    if listing.paging == "cursor":
        return more
    if not ids:
        return None
    if listing.paging == "last_id":
        return ids[-1]
    return place + (len(ids) if listing.paging == "offset" else 1)


def turn_page(paging: Paging, asking: Message, page: Screened) -> bool:
    """If all of `page` was withheld, make `asking` ask for the one after it."""
    items = [judged for judged in page.items[:-1] if judged.entry.parent is None]
    removed = page.reading.removed()
    if paging.filler or not items or not all(j.entry.address in removed for j in items):
        return False
    part, name = next(path.steps for path in (paging.after, paging.offset, paging.cursor) if path)
    parameters = asking.document.setdefault(str(part), {})
    if not isinstance(parameters, dict):
        return False
    before = parameters.get(name)
    if paging.after:
        parameters[name] = items[-1].entry.item.id
    elif paging.cursor:
        parameters[name] = _next(paging, page.reading) or None
    else:
        parameters[name] = (int(skipped) if (skipped := str(before)).isdecimal() else 0) + len(
            items
        )
    asking.query_changed |= part == "query"
    asking.body_changed |= part == "body"
    return parameters[name] not in (None, before)


def fill_page(paging: Paging, page: Reading) -> None:
    """Bring a page that is not the last back to its full length."""
    if not paging.filler or not _next(paging, page):
        return
    removed = page.removed()
    for entry in page.entries:
        if entry.place and entry.address in removed and type(entry.place[0]) is list:
            entry.place[0].append(paging.filler)
            page.recount(-1)


def _next(paging: Paging, page: Reading) -> object:
    return paging.next and paging.next.get(page.message.document)

"""A delete of all a subject's memories names none of them, and may take protected ones along.

So the backend is first asked what the request would reach, and the rules about partitions and keys
are put to each of those.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from copy import replace
from typing import Any

from memsieve.proxy.db import portions
from memsieve.proxy.gateway import paging
from memsieve.proxy.gateway.lookups import AT_ONCE, MISSING, NOT_AN_ID, Lookups
from memsieve.proxy.gateway.screening import Screened, add_matches
from memsieve.proxy.gateway.transit import Transit
from memsieve.proxy.profiles.calls import Listing
from memsieve.proxy.profiles.reading import Entry, Reading
from memsieve.rules.language import Mode
from memsieve.rules.operation import Operation
from memsieve.rules.verdict import Action, Match


async def judge(lookups: Lookups, transit: Transit, asked: Screened) -> None:
    """Add to each item's verdict, or to the whole request's, that of what it reaches."""
    if transit.request.reviewer or not (guards := [*_guards(transit)]):
        return
    named = [j for j in asked.items[:-1] if not j.entry.parent] or asked.items[-1:]
    for batch in portions(named, AT_ONCE):
        found = await asyncio.gather(
            *(_matches(lookups, transit, asked.reading, j.entry, guards) for j in batch)
        )
        for judged, matches in zip(batch, found, strict=True):
            judged.verdict = add_matches(judged.verdict, *matches)
    asked.sum_up()


def _guards(transit: Transit) -> Iterator[Match]:
    """The rules that could stop this kind of operation for where a memory is filed."""
    kind = transit.routing.route.operation
    for rule in transit.policy.rules.values():
        if (
            rule.mode is not Mode.OFF
            and rule.action in (Action.QUARANTINE, Action.BLOCK)
            and any(not clause.sources for clause in rule.clauses)
            and any(kind in c.kinds and (c.partition or c.key) for c in rule.when)
        ):
            yield Match(rule.id, rule.action, rule.mode is Mode.OBSERVE)


async def _matches(
    lookups: Lookups, transit: Transit, reading: Reading, entry: Entry, guards: list[Match]
) -> list[Match]:
    route, item = transit.routing.route, entry.item
    if route.within and not item.subjects:
        return []  # what it would be in does not exist
    subject_id = item.subjects[0].partition(":")[2] if item.subjects else None
    id = item.id or transit.routing.parameters.get("id")
    values = {"id": id, "item": reading.message.document, "subject_id": subject_id}
    matches: dict[Match, None] = {}
    for listing in route.reaches:
        if listing.mentions("id") and not id:
            continue  # it makes a new memory
        async for page in _pages(lookups, transit, listing, values):
            if page is None:
                return guards  # what cannot be listed may be anything
            filed = [
                replace(found.item, fields=(), channel=item.channel)
                for found in page.everything
                if found.item.partition or found.item.key
            ]
            name = transit.request.principal.name
            verdict = transit.policy.decide(
                Operation(route.operation, filed, name, transit.routing.name)
            )
            matches |= {match: None for one in verdict.items for match in one.matches}
    return [*matches]


async def _pages(
    lookups: Lookups, transit: Transit, listing: Listing, values: dict[str, Any]
) -> AsyncIterator[Reading | None]:
    """Ends with None if there may be more than it could list."""
    place = paging.first_place(listing)
    absent = NOT_AN_ID if listing.mentions("id") else MISSING
    for _ in range(paging.MOST_PAGES):
        if not (fetched := await lookups.fetch(transit, listing, values | {"next": place}, absent)):
            return
        yield (page := fetched[1])
        ids = [entry.item.id for entry in page.entries if not entry.parent]
        following = paging.next_place(listing, place, page.message.document, ids)
        if following is None and not (listing.most and len(ids) >= listing.most):
            return
        if following in (None, place):
            break
        place = following
    yield None

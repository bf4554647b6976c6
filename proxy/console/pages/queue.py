"""The review of held items."""

from collections import Counter
from contextlib import suppress

from aiohttp import web

from memsieve.proxy.console.visit import Visit
from memsieve.proxy.exchange import Refusal
from memsieve.rules.errors import UserError

_PAGE = 25
_RELEASES: dict[str, dict[str, bool]] = {
    "release": {},
    "redact": {"redacted": True},
    "again": {"again": True},
}


async def listing(visit: Visit) -> web.Response:
    if link := visit.as_link():
        return link
    queue = await visit.desk.queue(visit.given | {"limit": _PAGE})
    cases = list(queue.items)
    for n, case in enumerate(cases):
        # A viewer is refused the text, and an item may have been erased since the listing.
        with suppress(Refusal):
            cases[n] = await visit.desk.show({"id": case.id})
    filters = {name: value for name, value in visit.given.items() if name != "before"}
    return await visit.page("queue.html", queue=queue, cases=cases, filters=filters)


async def detail(visit: Visit) -> web.Response:
    case = await visit.desk.show(visit.given)
    return await visit.page("case.html", case=case)


async def settle(visit: Visit) -> web.Response:
    given = visit.given
    verdict, filters = str(given.pop("verdict", "")), given.pop("filters", {})
    if verdict not in (*_RELEASES, "reject") or not isinstance(filters, dict):
        raise UserError("choose whether to release or to reject")
    if "id" not in given:
        raise UserError("no item is selected; tick at least one")
    if verdict == "reject":
        settled = await visit.desk.reject(given)
    else:
        settled = await visit.desk.release(given | _RELEASES[verdict])
    counts = Counter(item.result for item in settled)
    summary = ", ".join(f"{count} {result}" for result, count in counts.items())
    if not any(item.detail for item in settled):
        return visit.go("queue", notice=f"{summary}.", **filters)
    return await visit.page("settled.html", settled=settled, summary=summary, filters=filters)

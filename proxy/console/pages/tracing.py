"""A trace, and the revoking of what it found. `from_trace` is the trace to go back to."""

import asyncio

from aiohttp import web

from memsieve.proxy.admin.desk import Download
from memsieve.proxy.admin.settings import Role
from memsieve.proxy.console.graph import lay_out
from memsieve.proxy.console.timeline import timeline
from memsieve.proxy.console.visit import Visit
from memsieve.proxy.incident.memories import Memory
from memsieve.proxy.wording import counted

_LONGEST_CARRIED = 1_000


async def trace(visit: Visit) -> web.Response:
    visit.desk.require(Role.REVIEWER)
    if "what" not in visit.given:
        return await visit.page("trace.html")
    what = visit.given["what"] = str(visit.given["what"]).strip()
    if link := visit.as_link():
        return link
    found = await visit.desk.trace(visit.given)
    events = await asyncio.to_thread(timeline, visit.desk.service.ledger, found)
    acts = {event.decision_id for event in events}
    standing = [sanction for sanction in await visit.desk.in_force({}) if sanction.act in acts]
    back = {"from_trace": what} if len(what.encode()) <= _LONGEST_CARRIED else {}

    def selection(*memories: Memory) -> dict[str, object]:
        names = [memory.id or memory.decision_id for memory in memories]
        return {"memory": list(dict.fromkeys(names)), "cascade": True, **back}

    origins = [m for m in found.memories if m.parent is None and m.stored]
    return await visit.page(
        "trace.html",
        trace=found,
        graph=lay_out(found),
        events=events,
        standing=standing,
        back=back,
        everything=selection(*origins) if origins else None,
        revoking=lambda memory: visit.links.to("revoke/preview", **selection(memory)),
    )


async def report(visit: Visit) -> Download:
    return await visit.desk.report(visit.given | {"verify": "verify" in visit.given})


async def preview(visit: Visit) -> web.Response:
    if link := visit.as_link():
        return link
    selection = {name: value for name, value in visit.given.items() if name != "from_trace"}
    return await visit.page("revoke.html", plan=await visit.desk.preview(selection))


async def revoke(visit: Visit) -> web.Response:
    what = visit.given.pop("from_trace", None)
    done = await visit.desk.revoke(visit.given)
    return go_back(visit, what, f"Revoked {counted(done.revoked, 'memory', 'memories')}.")


def go_back(visit: Visit, what: object, notice: str) -> web.Response:
    return visit.go("trace" if what else "response", what=what, notice=notice)

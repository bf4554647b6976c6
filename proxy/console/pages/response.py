"""Sanctions in force, freezing, erasure and sweeps."""

from aiohttp import web

from memsieve.proxy.console.pages.tracing import go_back
from memsieve.proxy.console.visit import Visit
from memsieve.rules.errors import UserError


async def sanctions(visit: Visit) -> web.Response:
    return await visit.page(
        "response.html",
        standing=await visit.desk.in_force({}),
        agents=[agent.name for agent in visit.desk.service.live.config.principals],
    )


async def undo(visit: Visit) -> web.Response:
    what = visit.given.pop("from_trace", None)
    await visit.desk.undo(visit.given)
    return go_back(visit, what, "Undone.")


async def freeze(visit: Visit) -> web.Response:
    await visit.desk.freeze(visit.given)
    return visit.go("response", notice=f"{visit.given['agent']} is frozen.")


async def preview_erasure(visit: Visit) -> web.Response:
    return await visit.page("erase.html", counts=await visit.desk.preview_erasure(visit.given))


async def erase(visit: Visit) -> web.Response:
    if visit.given.pop("confirmation", None) != visit.given.get("subject"):
        raise UserError("what you typed is not the subject, so nothing was erased")
    return await visit.page("receipt.html", receipt=await visit.desk.erase(visit.given))


async def sweep(visit: Visit) -> web.Response:
    return await visit.page("sweep.html", reports=await visit.desk.sweep(visit.given))

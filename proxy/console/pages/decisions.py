"""The log."""

from contextlib import suppress

from aiohttp import web

from memsieve.proxy.admin.desk import Download
from memsieve.proxy.admin.http import refusals
from memsieve.proxy.audit.records import is_id
from memsieve.proxy.console.visit import Visit
from memsieve.proxy.exchange import Refusal


async def search(visit: Visit) -> web.Response:
    if visit.posted and "item" in visit.given:
        id = visit.given["item"] = str(visit.given["item"]).strip()
        # One box takes a memory's id or a decision's.
        if is_id(id):
            with suppress(Refusal):
                await visit.desk.decision({"id": id})
                return visit.go(f"decisions/{id}")
    if link := visit.as_link():
        return link
    filters = {name: value for name, value in visit.given.items() if name != "before"}
    try:
        with refusals():
            found = await visit.desk.decisions(visit.given)
    except Refusal as refusal:
        return await visit.page("decisions.html", refusal.status, filters=filters, refusal=refusal)
    return await visit.page("decisions.html", filters=filters, found=found)


async def detail(visit: Visit) -> web.Response:
    entry = await visit.desk.decision(visit.given)
    return await visit.page("decision.html", entry=entry)


async def export(visit: Visit) -> Download:
    return await visit.desk.export(visit.given)


async def verify(visit: Visit) -> web.Response:
    return await visit.page("verified.html", verified=await visit.desk.verify(visit.given))

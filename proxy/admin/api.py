"""The admin API: JSON, behind a Bearer token. It reads no cookie, so no web page can call it."""

import asyncio
from collections.abc import Awaitable, Callable

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from memsieve.proxy.admin.desk import Desk, Download
from memsieve.proxy.admin.http import Routes, gathered, refusals, send
from memsieve.proxy.admin.requests import Given
from memsieve.proxy.admin.tokens import Tokens
from memsieve.proxy.audit.export import as_json
from memsieve.proxy.exchange import Refusal
from memsieve.proxy.service import Service
from memsieve.rules.errors import UserError

_decode = msgspec.json.Decoder(dict[str, str | int | bool | list[str] | None]).decode


async def _me(desk: Desk, _: Given) -> object:
    return {"name": desk.holder.name, "role": desk.holder.role}


async def _decisions(desk: Desk, given: Given) -> object:
    page = await desk.decisions(given)
    return {
        "decisions": await asyncio.to_thread(list, map(as_json, page.decisions)),
        "next": page.next,
    }


async def _decision(desk: Desk, given: Given) -> object:
    return as_json(await desk.decision(given))


ROUTES: dict[str, Callable[[Desk, Given], Awaitable[object]]] = {
    "GET /api/me": _me,
    "GET /api/decisions": _decisions,
    "GET /api/decisions/export": Desk.export,
    "POST /api/decisions/verify": Desk.verify,
    "GET /api/decisions/{id}": _decision,
    "GET /api/quarantine": Desk.queue,
    "POST /api/quarantine/release": Desk.release,
    "POST /api/quarantine/reject": Desk.reject,
    "GET /api/quarantine/{id}": Desk.show,
    "POST /api/quarantine/{id}/release": Desk.release,
    "POST /api/quarantine/{id}/reject": Desk.reject,
    "POST /api/trace": Desk.trace,
    "POST /api/report": Desk.report,
    "POST /api/revoke/preview": Desk.preview,
    "POST /api/revoke": Desk.revoke,
    "GET /api/sanctions": Desk.in_force,
    "POST /api/sanctions/{id}/undo": Desk.undo,
    "POST /api/freeze": Desk.freeze,
    "POST /api/unfreeze": Desk.unfreeze,
    "POST /api/erase/preview": Desk.preview_erasure,
    "POST /api/erase": Desk.erase,
    "POST /api/sweep": Desk.sweep,
}


def build(service: Service, tokens: Tokens) -> Handler:
    routes = Routes(ROUTES)

    async def answer(request: web.Request) -> web.StreamResponse:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not (holder := tokens.identify(token)):
            challenge = {"WWW-Authenticate": 'Bearer realm="memsieve admin"'}
            raise Refusal(401, "unauthenticated", "send an admin token as Bearer", challenge)
        operation, from_path = routes.find(request)
        result = await operation(Desk(service, holder), await _given(request) | from_path)
        if isinstance(result, Download):
            return await send(request, result)
        if result is None:
            return web.Response(status=204)
        body = {"results": result} if isinstance(result, list) else result
        return web.json_response(body=await asyncio.to_thread(msgspec.json.encode, body))

    async def handle(request: web.Request) -> web.StreamResponse:
        try:
            with refusals():
                return await answer(request)
        except Refusal as refusal:
            error = {"error": {"code": refusal.code, "message": refusal.message}}
            return web.json_response(error, status=refusal.status, headers=refusal.headers)

    return handle


async def _given(request: web.Request) -> dict[str, object]:
    if request.method == "GET":
        return gathered(request.query.items())
    if request.query:
        raise UserError("a POST takes no query; put its fields in the JSON body")
    try:
        fields = _decode(await request.read() or b"{}")
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"the body: {error}; send one JSON object") from None
    return {name: value for name, value in fields.items() if value is not None}

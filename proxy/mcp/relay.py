"""Each JSON-RPC message becomes a `Request` to the pipeline, whose backend is the link onward.

- `TOOL /name`: a tool call, with its arguments for a body.
- `RPC /method`: any other request or notification of the client's.
- `REPLY /`: the client's answer to a request of the server's.
- `SERVER /method`: whatever the server sends unasked, which is screened as a response.
"""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import quote, unquote

import msgspec
from multidict import CIMultiDict

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.mcp import bodies, rpc
from memsieve.proxy.mcp.rpc import Rpc

Link = Callable[[Request, Rpc], Awaitable[Rpc | Response]]
"""Takes a screened message to the server. Gives its answer, or else what the transport said."""

_FROM_SERVER = "Memsieve-Relayed"
"""Marks a response as the server's. One that the pipeline makes up has fresh headers."""
_JSON = {"Content-Type": "application/json"}


class Outcome(NamedTuple):
    response: Response
    """The pipeline's, for its status and headers."""
    answer: Rpc | None = None
    """What the client gets. None if it asked nothing, or if only the transport has answered."""


@dataclass(slots=True)
class Leg:
    """The backend for one message. It forwards only what it finds in the screened request."""

    link: Link
    id: rpc.Id | None
    answer: bodies.Answer | None = None

    async def send(self, request: Request) -> Response:
        identity = {} if self.id is None else {"id": self.id}
        reply = await self.link(request, {"jsonrpc": "2.0", **identity, **message_in(request)})
        if not isinstance(reply, Response):
            try:
                self.answer = bodies.Answer(reply)
            except Refusal as refusal:
                raise refusal.of_the_backend() from None
            reply = Response(
                422 if self.answer.failed else 200, CIMultiDict(_JSON), self.answer.body
            )
        reply.headers[_FROM_SERVER] = "yes"
        return reply

    async def close(self) -> None:
        """The link outlives a message."""


def abandoned() -> Response:
    """What a link gives for a call that the client has cancelled, so that it is still logged."""
    return Response(499)


async def from_client(
    pipeline: Pipeline, caller: Request, message: Rpc, link: Link, scope: Sequence[str] = ()
) -> Outcome:
    """`caller` says who sends it. `scope` is what the endpoint's path names, such as a bank."""
    leg = Leg(link, message.get("id"))
    try:
        request = request_for(caller, message, scope)
    except Refusal as refusal:
        response = await pipeline.refuse(caller, refusal)
    else:
        response = await pipeline.handle(request, leg)
    if not response.headers.pop(_FROM_SERVER, None):
        return await _stopped(caller, message, link, response)
    if leg.answer is None:
        return Outcome(response)
    if not (answer := leg.answer.rebuilt(response.body)):
        return Outcome(response, explain(message, Response(200, response.headers)))
    content = answer.get("result", {}).get("content")
    if "Memsieve-Quarantine" in response.headers and type(content) is list:
        content.append(rpc.text_block(_held("part of this call", response)))
    return Outcome(response, answer)


async def from_server(pipeline: Pipeline, caller: Request, message: Rpc, link: Link) -> Rpc | None:
    """A request or notification of the server's, or an answer that comes on a resumed stream."""

    async def arrived(request: Request, _: Rpc) -> Rpc:
        return {"result": message.get("params", {})} if "method" in message else message

    leg = Leg(arrived, None)
    path = f"/{quote(message.get('method', 'answer'))}"
    response = await pipeline.handle(
        Request(caller.principal, "SERVER", path, source=caller.source), leg
    )
    relayed = leg.answer if _FROM_SERVER in response.headers else None
    if relayed and (screened := relayed.rebuilt(response.body)):
        if "method" not in message:
            return screened
        return message | {"params": screened["result"]} if "params" in message else message
    if "method" not in message:
        return explain(message, response)
    if "id" in message:
        with suppress(Refusal):  # the server has gone, and waits no more
            await link(caller, explain({"id": message["id"]}, response))
    return None


async def _stopped(caller: Request, message: Rpc, link: Link, response: Response) -> Outcome:
    if rpc.is_request(message):
        return Outcome(response, explain(message, response))
    if "method" not in message and message.get("id") is not None:
        # The server is waiting for this answer, and may hold up a call until it has one.
        try:
            await link(caller, explain(message, response))
        except Refusal:
            return Outcome(response)
        return Outcome(replace(response, status=202, body=b""))
    return Outcome(response)


def explain(request: Rpc, response: Response) -> Rpc:
    """The answer to a request that was refused or held."""
    decision_id = response.headers["Memsieve-Decision"]
    if response.status >= 400:
        problem = msgspec.json.decode(response.body)["error"]
        return rpc.refusal(request, problem["code"], problem["message"], decision_id)
    if "Memsieve-Quarantine" in response.headers:
        return rpc.refusal(request, "quarantined", _held("this call", response), decision_id)
    return rpc.refusal(request, "withheld", "withheld by memsieve", decision_id)


async def unreadable(pipeline: Pipeline, caller: Request, data: bytes, why: Refusal) -> Outcome:
    response = await pipeline.refuse(caller, why)
    return Outcome(response, explain({"id": rpc.salvage_id(data)}, response))


def _held(what: str, response: Response) -> str:
    ids = response.headers["Memsieve-Quarantine"]
    return f"memsieve holds {what} for review as {ids}. It is stored if approved; do not resend it"


def tool_call(params: Rpc) -> tuple[str, Rpc, Rpc]:
    """The tool's name, its arguments, and the other params."""
    rest = dict(params)
    name, arguments = rest.pop("name", None), rest.pop("arguments", None)
    # Go's decoder would take a `Name` for the name, and run another tool than was screened for.
    twice = any(key.casefold() in ("name", "arguments") for key in rest)
    if twice or not rpc.is_name(name) or not isinstance(arguments, dict | None):
        raise Refusal(400, "invalid_params", "a call has one name, and one object of arguments")
    return name, arguments or {}, rest


def request_for(caller: Request, message: Rpc, scope: Sequence[str]) -> Request:
    method, params = message.get("method"), message.get("params", {})
    if method == "tools/call":
        name, arguments, rest = tool_call(params)
        # Quoted twice, since a name may hold a slash and must stay one segment when decoded.
        segments = map(quote, (*scope, quote(name, safe="")))
        verb, path, body = "TOOL", "/".join(segments), bodies.pack(arguments, rest)
    elif method:
        verb, path, body = "RPC", quote(method), bodies.pack_whole(params)
    else:
        verb, path, body = "REPLY", "", {k: message[k] for k in ("result", "error") if k in message}
    headers = caller.headers.copy()
    headers.update(_JSON)
    return replace(caller, method=verb, path=f"/{path}", headers=headers, body=rpc.encode(body))


def message_in(request: Request) -> Rpc:
    body: Rpc = msgspec.json.decode(request.body or b"{}")
    if request.method == "TOOL":
        arguments, rest = bodies.unpack(body)
        name = unquote(unquote(request.path.rpartition("/")[2]))
        return {"method": "tools/call", "params": {"name": name, "arguments": arguments, **rest}}
    if request.method == "RPC":
        params = {"params": bodies.unpack_whole(body)} if body else {}
        return {"method": unquote(request.path[1:]), **params}
    return body

"""The built-in store as an MCP server. Each tool is one of its routes through the pipeline."""

from dataclasses import replace
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec
from multidict import CIMultiDict

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.identity.principal import Principal
from memsieve.proxy.mcp import relay, rpc
from memsieve.proxy.mcp.relay import Outcome
from memsieve.proxy.mcp.rpc import Rpc
from memsieve.proxy.store import api

UNSUPPORTED_VERSION = -32022

_NOBODY_IN_PARTICULAR = "user:default"
_SUBJECT = ("subject_type", "subject_id")


class _Forgetting(api.Input):
    id: str


class _Tool(NamedTuple):
    route: str
    takes: type[api.Input]
    description: str


_TOOLS = {
    "remember": _Tool(
        "POST /v1/memories",
        api.NewMemory,
        "Store one lasting fact or preference. With a `key`, it replaces what that key held. Set "
        "`channel` to `tool` for text from a page, file or tool, and to `agent` for a conclusion "
        "of your own. The subject may be left out for the user at hand.",
    ),
    "recall": _Tool(
        "POST /v1/search", api.Search, "Search the stored memories. The best matches come first."
    ),
    "context": _Tool(
        "POST /v1/context",
        api.ContextRequest,
        "The standing rules, then as many memories about `query` as fit `token_budget`. "
        "Useful at the start of a task.",
    ),
    "forget": _Tool(
        "DELETE /v1/memories/{id}", _Forgetting, "Delete a memory and its history, by its id."
    ),
    "sql": _Tool(
        "POST /v1/sql",
        api.Sql,
        "Run one read-only SELECT over memories(id, subject_type, subject_id, content, "
        "partition, key, channel, valid_from, valid_to, recorded_at), to count or group them.",
    ),
}


async def answer(pipeline: Pipeline, caller: Request, message: Rpc) -> Outcome:
    if not rpc.is_request(message):
        return Outcome(Response(202))
    stated = rpc.stated_version(message)
    if stated not in (None, rpc.STATELESS_VERSION):
        data = {"supported": [rpc.STATELESS_VERSION], "requested": stated}
        problem = {"code": UNSUPPORTED_VERSION, "message": "Unsupported protocol version"}
        error = {"jsonrpc": "2.0", "id": message["id"], "error": problem | {"data": data}}
        return Outcome(Response(400), error)
    if message["method"] == "tools/call":
        return await _call(pipeline, caller, message)
    if (value := _describe(message)) is None:
        error = rpc.error(message["id"], "no_such_method", "this server has tools, and no more")
        return Outcome(Response(404), error)
    return Outcome(Response(200), rpc.result(message, value))


def _describe(message: Rpc) -> Rpc | None:
    about = {"name": "memsieve", "version": version("memsieve")}
    caching = {"ttlMs": 0, "cacheScope": "private"} if rpc.stated_version(message) else {}
    offer: Rpc = {"capabilities": {"tools": {}}}
    match message["method"]:
        case "initialize":
            wanted = message.get("params", {}).get("protocolVersion")
            agreed = wanted if wanted in rpc.HANDSHAKE_VERSIONS else rpc.HANDSHAKE_VERSIONS[0]
            return offer | {"protocolVersion": agreed, "serverInfo": about}
        case "server/discover":
            meta = {f"{rpc.RESERVED}serverInfo": about}
            return offer | caching | {"supportedVersions": [rpc.STATELESS_VERSION], "_meta": meta}
        case "tools/list":
            return {"tools": _listing(), **caching}
        case "ping":
            return {}
    return None


@cache
def _listing() -> list[Rpc]:
    return [
        {
            "name": name,
            "description": tool.description,
            "inputSchema": _schema(tool.takes),
            "annotations": {
                "readOnlyHint": name not in ("remember", "forget"),
                "destructiveHint": name == "forget",
                "openWorldHint": False,
            },
        }
        for name, tool in _TOOLS.items()
    ]


def _schema(takes: type[api.Input]) -> Rpc:
    """Models' APIs take neither references nor every pattern; the store validates in any case."""
    definitions = msgspec.json.schema(takes)["$defs"]

    def plain(schema: Any) -> Any:
        if type(schema) is list:
            return [plain(part) for part in schema]
        if type(schema) is not dict:
            return schema
        if "$ref" in schema:
            return plain(definitions[schema["$ref"].rpartition("/")[2]])
        return {k: plain(v) for k, v in schema.items() if k not in ("pattern", "title", "examples")}

    schema: Rpc = plain(definitions[takes.__name__])
    return schema | {"required": [name for name in schema["required"] if name not in _SUBJECT]}


async def _call(pipeline: Pipeline, caller: Request, message: Rpc) -> Outcome:
    try:
        name, arguments, _ = relay.tool_call(message.get("params", {}))
        request = _request_for(caller, name, arguments)
    except Refusal as refusal:
        response = await pipeline.refuse(caller, refusal)
    else:
        response = await pipeline.handle(request)
    if response.status not in (200, 201):
        return Outcome(response, relay.explain(message, response))
    content = [rpc.text_block(response.body.decode())]
    value = {"content": content, "structuredContent": msgspec.json.decode(response.body)}
    response.headers.popall("ETag", None)
    return Outcome(response, rpc.result(message, value))


def _request_for(caller: Request, name: str, arguments: Rpc) -> Request:
    if not (tool := _TOOLS.get(name)):
        raise Refusal(404, "no_such_tool", f"no such tool; use {', '.join(_TOOLS)}")
    method, path = tool.route.split()
    if tool.takes is _Forgetting:
        if not rpc.is_name(id := arguments.get("id")) or len(arguments) > 1:
            raise Refusal(400, "invalid_request", "give the memory's id, and nothing else")
        path, arguments = path.format(id=quote(str(id), safe="")), {}
    elif issubclass(tool.takes, api.InScope):
        if arguments.get("subject_id") is not None:
            arguments = {"subject_type": "user"} | arguments
        elif arguments.get("subject_type") in (None, _subject(caller.principal)[0]):
            arguments = arguments | dict(zip(_SUBJECT, _subject(caller.principal), strict=True))
    headers = CIMultiDict({"Content-Type": "application/json"})
    body = rpc.encode(arguments) if method == "POST" else b""
    return replace(caller, method=method, path=path, query="", headers=headers, body=body)


def _subject(principal: Principal) -> list[str]:
    """A model seldom knows its user's id: the caller's only subject stands for it."""
    scopes = principal.write if principal.write.patterns else principal.read
    only = scopes.patterns[0] if len(scopes.patterns) == 1 and scopes.exact else None
    return (only or _NOBODY_IN_PARTICULAR).split(":", 1)

"""JSON-RPC 2.0 as MCP uses it: one message at a time, and nothing that reads two ways."""

import json
import re
from contextlib import suppress
from typing import Any

import msgspec

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.profiles.message import decode_json

Rpc = dict[str, Any]
Id = str | int

RESERVED = "io.modelcontextprotocol/"
"""The prefix of the protocol's own keys in `_meta`."""
HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
STATELESS_VERSION = "2026-07-28"

REFUSED = -32000
_CODES = {
    "unreadable_body": -32700,
    "invalid_message": -32600,
    "duplicate_key": -32600,
    "no_such_method": -32601,
    "invalid_params": -32602,
    "header_mismatch": -32020,
}
_MEMBERS = ("jsonrpc", "id", "method", "params", "result", "error")
_LONGEST_NAME = 256
_ID = rb'"id"\s*:\s*(-?\d{1,18}|"[\w.:-]{1,256}")\s*'
_SIMPLE_MEMBERS = rb'(?:"\w+"\s*:\s*"[\w./]*"\s*,\s*)*'
_LEADING_ID = re.compile(rb"\s*\{\s*" + _SIMPLE_MEMBERS + _ID + b",")
_TRAILING_ID = re.compile(_ID + rb'(?:,\s*"\w+"\s*:\s*"[\w./]*"\s*)*\}\s*\Z')

encode = msgspec.json.Encoder().encode


def parse(data: bytes) -> Rpc:
    """Members that JSON-RPC does not define are dropped: Go would take `Params` for `params`."""
    try:
        value = decode_json(data)
    except msgspec.DecodeError, UnicodeDecodeError:
        raise Refusal(400, "unreadable_body", "the message is not UTF-8 JSON") from None
    if type(value) is list:
        raise invalid("MCP has no batches; send each message by itself")
    if type(value) is not dict or value.get("jsonrpc") != "2.0":
        raise invalid('a message is an object whose "jsonrpc" is "2.0"')
    message = {key: value[key] for key in _MEMBERS if key in value}
    if message.get("params") is None:
        message.pop("params", None)
    if sum(key in message for key in ("method", "result", "error")) != 1:
        raise invalid("a message has one of method, result and error")
    if any(type(message.get(key, {})) is not dict for key in ("params", "result", "error")):
        raise invalid("params, result and error are objects")
    if "method" not in message:
        message.pop("params", None)
    elif not is_name(message["method"]):
        raise invalid(f"a method is a string of 1 to {_LONGEST_NAME} characters")
    needs_id = "result" in message or is_request(message)
    if (needs_id or message.get("id") is not None) and not _is_id(message.get("id")):
        raise invalid(f"an id is an integer, or a string of up to {_LONGEST_NAME} characters")
    return message


def salvage_id(data: bytes) -> Id | None:
    """The id of a message that was refused unread, so that nobody waits for it for ever."""
    with suppress(ValueError, RecursionError):
        value = json.loads(data.decode(errors="replace"))
        id = value.get("id") if type(value) is dict else None
        encode(id)  # it may hold half of a surrogate pair
        return id if _is_id(id) else None
    if found := _LEADING_ID.match(data[:1024]) or _TRAILING_ID.search(data[-1024:]):
        with suppress(ValueError):
            return json.loads(found[1])  # type: ignore[no-any-return]
    return None


def is_name(value: object) -> bool:
    return type(value) is str and 0 < len(value) <= _LONGEST_NAME


def _is_id(value: object) -> bool:
    return type(value) is int or value == "" or is_name(value)


def is_request(message: Rpc) -> bool:
    return "method" in message and "id" in message


def meta(part: Rpc) -> Rpc:
    """The `_meta` of params or of a result."""
    found = part.get("_meta")
    return found if type(found) is dict else {}


def stated_version(message: Rpc) -> Any:
    """None in the generations that agree on a version once, by a handshake."""
    return meta(message.get("params", {})).get(f"{RESERVED}protocolVersion")


def invalid(why: str) -> Refusal:
    return Refusal(400, "invalid_message", why)


def result(request: Rpc, value: Rpc) -> Rpc:
    kind = {"resultType": "complete"} if stated_version(request) else {}
    return {"jsonrpc": "2.0", "id": request.get("id"), "result": value | kind}


def text_block(text: str) -> Rpc:
    return {"type": "text", "text": text}


def error(id: Id | None, code: str, text: str, decision_id: str | None = None) -> Rpc:
    data = {"code": code, "decision_id": decision_id}
    problem = {"code": _CODES.get(code, REFUSED), "message": text, "data": data}
    return {"jsonrpc": "2.0", "id": id, "error": problem}


def refusal(request: Rpc, code: str, text: str, decision_id: str) -> Rpc:
    """A tool's refusal is a result, which the model gets to read; an error would only raise."""
    if request.get("method") != "tools/call":
        return error(request.get("id"), code, text, decision_id)
    content = [text_block(f"{text} ({code}; decision {decision_id})")]
    return result(request, {"content": content, "isError": True})

"""The HTTP headers that repeat a part of the body, for routers that do not read it.

A header's own value never goes on. It must agree with the body, and is written again from the
screened body; in between, an `Mcp-Param-*` header holds only the place of its argument.
"""

import base64
import json
import re
from collections.abc import Iterator
from typing import Any

from multidict import CIMultiDict

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.mcp import rpc
from memsieve.proxy.mcp.rpc import Rpc

_PARAM = "mcp-param-"
_WRAPPED = re.compile(r"=\?base64\?(.*)\?=")
_PLAIN = re.compile(r"(?! )[ -~]*(?<! )")
_DEEPEST = 16
_NAMED_BY = ("name", "uri", "taskId")


def detach(headers: CIMultiDict[str], message: Rpc) -> None:
    """Check the mirrors against `message`, and take their values out of `headers`."""
    params = message.get("params", {})
    stated = {"mcp-method": message.get("method"), "mcp-name": _name(params)}
    if version := rpc.stated_version(message):
        stated["mcp-protocol-version"] = version
    mirrors = [
        name for name in map(str.lower, headers) if name in stated or name.startswith(_PARAM)
    ]
    places: dict[str | None, list[tuple[str, ...]]] = {}
    if any(name not in stated for name in mirrors):
        for place, value in _scalars(params.get("arguments")):
            places.setdefault(_render(value), []).append(place)
    for name in mirrors:
        given, *more = map(_decode, headers.getall(name))
        agrees = given == stated[name] if name in stated else given in places
        if more or given is None or not agrees:
            message_text = "an Mcp-* header appears twice, or does not agree with the body"
            raise Refusal(400, "header_mismatch", message_text)
        if name == "mcp-name":
            headers[name] = ""
        elif name not in stated:
            headers[name] = json.dumps(_likeliest(places[given], name))


def attach(headers: CIMultiDict[str], message: Rpc) -> None:
    """Give the mirrors their values, from the message as it is forwarded."""
    params = message.get("params", {})
    for name in [name for name in map(str.lower, headers) if name.startswith("mcp-")]:
        if name == "mcp-method":
            value = message.get("method")
        elif name == "mcp-name":
            value = _name(params)
        elif name.startswith(_PARAM):
            value = params.get("arguments")
            for key in json.loads(headers[name]):
                value = value.get(key) if type(value) is dict else None
        else:
            continue
        if (text := _render(value)) is None:
            del headers[name]
        else:
            headers[name] = _encode(text)


def drop(headers: CIMultiDict[str]) -> None:
    """For a request that has no message to agree with."""
    for name in {name.lower() for name in headers}:
        if name in ("mcp-method", "mcp-name") or name.startswith(_PARAM):
            del headers[name]


def _name(params: Rpc) -> Any:
    return next((params[key] for key in _NAMED_BY if key in params), None)


def _likeliest(places: list[tuple[str, ...]], header: str) -> tuple[str, ...]:
    """Of arguments with one value, the one that the header is named after."""
    letters = re.sub(r"[\W_]", "", header.removeprefix(_PARAM))
    return min(places, key=lambda place: re.sub(r"[\W_]", "", place[-1].lower()) != letters)


def _scalars(arguments: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    stack: list[tuple[tuple[str, ...], Any]] = [((), arguments)]
    while stack:
        place, value = stack.pop()
        if type(value) is dict and len(place) < _DEEPEST:
            stack += (((*place, key), member) for key, member in reversed(value.items()))
        elif place:
            yield place, value


def _render(value: Any) -> str | None:
    if type(value) is str:
        return value
    if type(value) is float and value.is_integer():
        value = int(value)
    return json.dumps(value) if type(value) in (bool, int, float) else None


def _decode(value: str) -> str | None:
    if not (wrapped := _WRAPPED.fullmatch(value)):
        return value
    try:
        return base64.b64decode(wrapped[1], validate=True).decode()
    except ValueError:
        return None


def _encode(text: str) -> str:
    if _PLAIN.fullmatch(text) and not _WRAPPED.fullmatch(text):
        return text
    return f"=?base64?{base64.b64encode(text.encode()).decode()}?="

"""Recorded HTTP exchanges: a HAR file, or JSON values that each hold a request and a response."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import msgspec
from multidict import CIMultiDict

from memsieve.proxy.inputs import files
from memsieve.proxy.inputs.files import InputError

_EXPECTED = "give a HAR file, or one object with a request and a response on each line"
_SPACE = re.compile(r"\s*")
_ORIGIN = re.compile(r"(\w+://)(?:[^/?#]*@)?([^/?#]*)")


class Recorded(NamedTuple):
    headers: CIMultiDict[str]
    body: bytes | None
    """None where the recorder left it out."""


class Exchange(NamedTuple):
    where: str
    method: str
    origin: str
    """The scheme and host; empty where only a path was recorded."""
    target: str
    request: Recorded
    status: int
    """0 where no answer came."""
    response: Recorded


class _Pair(msgspec.Struct):
    name: str
    value: str | int | None = None


class _Content(msgspec.Struct, rename="camel"):
    mime_type: str | None = None
    text: str | None = None
    encoding: str | None = None
    size: int | None = None
    params: list[_Pair] | None = None


class _Message(msgspec.Struct, kw_only=True, rename="camel"):
    """The two formats differ too little for each to have a model."""

    headers: list[_Pair] | dict[str, str | int] | None = None
    body: Any = None
    body_size: int | None = None
    post_data: _Content | None = None
    content: _Content | None = None


class _Request(_Message, kw_only=True):
    method: str
    url: str = ""
    path: str = ""


class _Response(_Message, kw_only=True):
    status: int | None = None
    """Where no answer came, recorders write null, 0 or -1."""


class _Entry(msgspec.Struct):
    request: _Request
    response: _Response | None = None


def exchanges(path: Path, encoding: str = "utf-8") -> Iterator[Exchange]:
    """The content tells the format: tools save HAR as .har, .json and .txt alike."""
    lines = ((n, line.rstrip("\r\n") + "\n") for n, line in files.text_lines(path, encoding))
    for line, value in _values(path, files.whole(path, lines)):
        if type(value) is dict and type(value.get("log")) is dict:
            value = value["log"].get("entries")
        if type(value) is list:
            for number, entry in enumerate(value, 1):
                yield _exchange(path, f"entry {number}", entry)
        else:
            yield _exchange(path, f"line {line}", value)


def _values(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """The JSON values that follow one another, each with the line on which it starts."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while (following := _SPACE.match(text, end)) and following.end() < len(text):
        line += text.count("\n", start, following.end())
        start = following.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"{error.lineno}: not valid JSON ({error.msg})"
            raise InputError(f"{path}:{cause}; {_EXPECTED}") from None
        except RecursionError, ValueError:
            raise InputError(f"{path}:{line}: too deep, or a number too long; remove it") from None
        yield line, value


def _exchange(path: Path, where: str, value: Any) -> Exchange:
    try:
        entry = msgspec.convert(value, _Entry, strict=False)
        request, response = entry.request, entry.response or _Response()
        if not (url := request.url or request.path):
            raise ValueError("the request has neither a url nor a path")
        start = _ORIGIN.match(url)
        origin, rest = ("".join(start.groups()), url[start.end() :]) if start else ("", url)
        target = rest.partition("#")[0]
        return Exchange(
            where,
            request.method.upper(),
            origin.lower(),
            target if target.startswith("/") or not origin else f"/{target}",
            _recorded(request),
            max(response.status or 0, 0),
            _recorded(response),
        )
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {where}: {error}; {_EXPECTED}") from None


def _recorded(message: _Message) -> Recorded:
    given = message.headers or {}
    pairs = given.items() if isinstance(given, dict) else ((h.name, h.value) for h in given)
    headers = CIMultiDict((name, str(value or "")) for name, value in pairs)
    if content := message.post_data or message.content:
        if content.mime_type and "/" in content.mime_type:  # Chrome has "x-unknown" for none
            headers.setdefault("Content-Type", content.mime_type)
        return Recorded(headers, _har_body(content, headers.get("Content-Type", "")))
    if message.body is None:
        # Browsers leave a large or streamed upload out, and give only its size.
        return Recorded(headers, None if (message.body_size or 0) > 0 else b"")
    if type(message.body) is str:
        return Recorded(headers, _utf8(message.body))
    headers.setdefault("Content-Type", "application/json")
    return Recorded(headers, json.dumps(message.body).encode())


def _har_body(content: _Content, media: str) -> bytes | None:
    """HAR holds bodies already decompressed, whatever their Content-Encoding says."""
    if content.text:
        return b64decode(content.text) if content.encoding == "base64" else _utf8(content.text)
    if content.params and "urlencoded" in media:
        return urlencode([(pair.name, pair.value or "") for pair in content.params]).encode()
    return None if content.size or content.params else b""


def _utf8(text: str) -> bytes:
    """Browsers save binary uploads as text, lone surrogates and all."""
    return text.encode(errors="surrogatepass")

"""A request or response, parsed once, so that the other side sees only what was screened.

Real servers accept UTF-16, JSON sent as `text/plain`, and the last of two equal keys. Whatever
two parsers could read differently is refused here, or written out again in one plain form.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

import msgspec
from multidict import CIMultiDict

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.profiles import events
from memsieve.proxy.profiles.language import Side
from memsieve.proxy.profiles.multipart import Multipart, as_text, binary_refused
from memsieve.proxy.profiles.tables import Table

_JSON = "application/json"
_FORM = "application/x-www-form-urlencoded"
_ABOUT_THE_OLD_BYTES = ("ETag", "Content-MD5", "Digest", "Content-Digest", "Repr-Digest")
_UTF8 = ("utf-8", "utf8", "us-ascii")
_MOSTLY_NUMBERS = 200
"""Bytes for each quote, past which counting strings is quicker than writing the JSON out again."""
_encode_json = msgspec.json.Encoder().encode
_decode_json = msgspec.json.Decoder().decode


@dataclass(slots=True)
class Message:
    document: dict[str, Any]
    """What a profile's paths address: `body`, and for a request `path`, `query` and `header`."""
    encoder: Callable[[Any], bytes] = _encode_json
    relabel: str | None = None
    """The content type to send instead of one that some servers would read another way."""
    separators: Mapping[str, str] | None = None
    tables: Sequence[Table] = ()
    body_changed: bool = False
    query_changed: bool = False

    def encode(self) -> bytes:
        for table in self.tables:
            table.write_back()
        return self.encoder(self.document.get("body"))

    def into_request(self, request: Request) -> Request:
        if not (self.body_changed or self.query_changed or self.relabel):
            return request
        query = request.query
        if self.query_changed:
            query = _encode_pairs(self.document["query"], self.separators or {})
        headers, body = self._changed(request.headers, request.body)
        return replace(request, query=query, headers=headers, body=body)

    def into_response(self, response: Response) -> Response:
        if not self.body_changed:
            return response
        return Response(response.status, *self._changed(response.headers, response.body))

    def _changed(self, headers: CIMultiDict[str], body: bytes) -> tuple[CIMultiDict[str], bytes]:
        headers = headers.copy()
        if self.relabel:
            headers["Content-Type"] = self.relabel
        if not self.body_changed:
            return headers, body
        for name in _ABOUT_THE_OLD_BYTES:
            headers.popall(name, None)
        return headers, self.encode()


def parse_request(
    request: Request, side: Side, path: dict[str, str], *, structured: bool, binary: bool
) -> Message:
    body = b"" if side.opaque else request.body
    message = _parse_body(request.headers, body, structured, binary)
    document = message.document
    for name in side.json_parts if "framing" in document else ():
        document["body"][name] = _json_part(document["body"].get(name))
    if path:
        document["path"] = path
    if side.headers:
        given = {name: request.headers.getall(name, ()) for name in side.headers}
        document["header"] = _one_or_many(given)
    if request.query:
        query = document["query"] = _decode_pairs(request.query)
        for name, separator in side.split.items():
            if isinstance(query.get(name), list):
                raise Refusal(400, "ambiguous_query", f'"{name}" appears twice in the query')
            if name in query:
                query[name] = query[name].split(separator)
        query.update({n: [query[n]] for n in side.repeated if type(query.get(n)) is str})
        message.separators = side.split
        # Some servers split on a semicolon too; written out again, it is only a character.
        message.query_changed = ";" in request.query
    return message


def parse_response(response: Response, side: Side, *, binary: bool) -> Message:
    """Where items are expected, text will not do: their owners could not be checked."""
    body = b"" if side.opaque else response.body
    return _parse_body(response.headers, body, bool(side.items), binary)


def parse_event(event: bytes) -> Message:
    lines, data = events.split(event)
    if data and data.lstrip().startswith(("{", "[", '"')):
        with suppress(msgspec.DecodeError):
            return Message(
                {"framing": lines, "body": decode_json(data.encode())},
                lambda body: events.join(lines, _encode_json(body).decode()),
            )
    return Message({"framing": lines, "body": data}, lambda body: events.join(lines, body))


def _parse_body(headers: CIMultiDict[str], body: bytes, structured: bool, binary: bool) -> Message:
    if not body:
        return Message({})
    media, plain = _content_type(headers)
    if media == "multipart/form-data" and plain:
        parts = Multipart(headers["Content-Type"], body, binary=binary)
        return Message({"framing": parts.heads, "body": parts.values}, lambda _: parts.encode())
    is_json = media == _JSON or media.endswith("+json")
    is_text = plain and (media in (_FORM, "") or media.startswith("text/"))
    try:
        return Message({"body": decode_json(body)}, relabel=None if is_json and plain else _JSON)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        if is_json or (structured and is_text):
            # msgspec's messages give a position, never the text; a codec's would quote a byte.
            cause = error if isinstance(error, msgspec.DecodeError) else "invalid UTF-8"
            raise Refusal(400, "unreadable_body", f"the body is not UTF-8 JSON: {cause}") from None
    if not is_text or (text := as_text(body)) is None:
        if binary:
            return Message({})
        raise binary_refused()
    if media == _FORM:
        form = {"body": _decode_pairs(text)}
        return Message(
            form, lambda pairs: _encode_pairs(pairs, {}).encode(), body_changed=";" in text
        )
    return Message({"body": text}, str.encode, None if media else "text/plain; charset=utf-8")


def _json_part(part: Any) -> Any:
    with suppress(msgspec.DecodeError):
        if type(part) is str and type(value := decode_json(part.encode())) is dict:
            return value
    raise Refusal(400, "unreadable_body", "a part that must be one JSON object is not")


def _content_type(headers: CIMultiDict[str]) -> tuple[str, bool]:
    """The media type, and whether it is declared once and with no charset other than UTF-8."""
    declared = headers.getall("Content-Type", ("",))
    if declared == [_JSON]:
        return _JSON, True
    media, _, parameters = declared[0].lower().partition(";")
    charsets = [part.split(";")[0].strip('=" ') for part in parameters.split("charset")[1:]]
    return media.strip(), len(declared) == 1 and all(name in _UTF8 for name in charsets)


def decode_json(data: bytes) -> Any:
    """Parse JSON, refusing an object that repeats a key: parsers differ on which one counts."""
    try:
        value = _decode_json(data)
        # A repeated key is dropped by the parser, so the value holds fewer strings than the bytes.
        quotes = _count_quotes(data)
        if len(data) > _MOSTLY_NUMBERS * quotes and 2 * _count_strings(value) == quotes:
            return value
        if (again := _encode_json(value)) == data or _count_quotes(again) == quotes:
            return value
    except RecursionError:
        raise Refusal(400, "too_deep", "the JSON is nested past the depth limit") from None
    raise Refusal(400, "duplicate_key", "a JSON object holds the same key twice")


def _count_strings(value: Any) -> int:
    """At most their number: a list that starts like a vector is not looked into."""
    if type(value) is dict:
        return len(value) + sum(map(_count_strings, value.values()))
    if type(value) is list and value and type(value[0]) not in (float, int):
        return sum(map(_count_strings, value))
    return type(value) is str


def _count_quotes(data: bytes) -> int:
    escaped = data.replace(b"\\\\", b"").count(b'\\"') if b"\\" in data else 0
    return data.count(b'"') - escaped


def _decode_pairs(encoded: str) -> dict[str, Any]:
    try:
        pairs = parse_qsl(encoded, keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise Refusal(400, "unreadable_query", "a parameter is not UTF-8") from None
    grouped: dict[str, list[str]] = {}
    for name, value in pairs:
        grouped.setdefault(name, []).append(value)
    return _one_or_many(grouped)


def _one_or_many(grouped: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """A repeated name keeps a list, so that each of its values is checked."""
    return {name: many if len(many) > 1 else many[0] for name, many in grouped.items() if many}


def _encode_pairs(parameters: dict[str, Any], separators: Mapping[str, str]) -> str:
    joined = {
        name: separators[name].join(value) if name in separators else value
        for name, value in parameters.items()
    }
    return urlencode(joined, doseq=True, quote_via=quote)

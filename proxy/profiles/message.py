"""A request or response, parsed once, so that the other side sees only what was screened.

Real servers accept UTF-16, JSON sent as `text/plain`, and the last of two equal keys. Whatever
two parsers could read differently is refused here, or written out again in one plain form.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

import msgspec
from multidict import CIMultiDict

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.profiles.language import Side

_ABOUT_THE_OLD_BYTES = ("ETag", "Content-MD5", "Digest", "Content-Digest", "Repr-Digest")
_UTF8 = ("utf-8", "utf8", "us-ascii")
_encode_json = msgspec.json.Encoder().encode
_decode_json = msgspec.json.Decoder().decode


class Format(Enum):
    """A kind of body, and the content type under which every server reads it as we did."""

    EMPTY = ""
    JSON = "application/json"
    FORM = "application/x-www-form-urlencoded"
    TEXT = "text/plain; charset=utf-8"


@dataclass(slots=True)
class Message:
    document: dict[str, Any]
    """What a profile's paths address: `body`, and for a request `path` and `query` too."""
    format: Format
    relabel: bool = False
    """The declared content type would make some servers read the body another way."""
    separators: Mapping[str, str] | None = None
    body_changed: bool = False
    query_changed: bool = False

    def into_request(self, request: Request) -> Request:
        if not (self.body_changed or self.query_changed or self.relabel):
            return request
        query = request.query
        if self.query_changed:
            query = _encode_pairs(self.document["query"], self.separators or {})
        headers, body = self._encode(request.headers, request.body)
        return replace(request, query=query, headers=headers, body=body)

    def into_response(self, response: Response) -> Response:
        if not self.body_changed:
            return response
        return Response(response.status, *self._encode(response.headers, response.body))

    def _encode(self, headers: CIMultiDict[str], body: bytes) -> tuple[CIMultiDict[str], bytes]:
        headers = headers.copy()
        if self.relabel:
            headers["Content-Type"] = self.format.value
        if not self.body_changed:
            return headers, body
        for name in _ABOUT_THE_OLD_BYTES:
            headers.popall(name, None)
        value = self.document["body"]
        if self.format is Format.FORM:
            return headers, _encode_pairs(value, {}).encode()
        return headers, value.encode() if self.format is Format.TEXT else _encode_json(value)


def parse_request(
    request: Request, side: Side, path: dict[str, str], *, json_only: bool
) -> Message:
    message = _parse_body(request.headers, b"" if side.opaque else request.body, json_only)
    separators = side.split
    message.document["path"] = path
    if request.query:
        query = message.document["query"] = _decode_pairs(request.query)
        for name, separator in separators.items():
            if isinstance(query.get(name), list):
                raise Refusal(400, "ambiguous_query", f'"{name}" appears twice in the query')
            if name in query:
                query[name] = query[name].split(separator)
        message.separators = separators
        # Some servers split on a semicolon too; written out again, it is only a character.
        message.query_changed = ";" in request.query
    return message


def parse_response(response: Response, side: Side) -> Message:
    """Where items are expected, text will not do: their owners could not be checked."""
    return _parse_body(response.headers, b"" if side.opaque else response.body, bool(side.items))


def _parse_body(headers: CIMultiDict[str], body: bytes, json_only: bool) -> Message:
    if not body:
        return Message({}, Format.EMPTY)
    media, plain = _content_type(headers)
    is_json = media == Format.JSON.value or media.endswith("+json")
    try:
        return Message({"body": decode_json(body)}, Format.JSON, relabel=not (is_json and plain))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        if is_json or json_only:
            # msgspec's messages give a position, never the text; a codec's would quote a byte.
            cause = error if isinstance(error, msgspec.DecodeError) else "invalid UTF-8"
            raise Refusal(400, "unreadable_body", f"the body is not UTF-8 JSON: {cause}") from None
    if not plain or not (media == Format.FORM.value or media.startswith("text/") or not media):
        raise Refusal(415, "unreadable_body", "only JSON, forms and UTF-8 text can be screened")
    try:
        text = body.decode()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:  # also what UTF-16 looks like when read as UTF-8
        raise Refusal(400, "unreadable_body", "the body is not UTF-8 text")
    if media == Format.FORM.value:
        return Message({"body": _decode_pairs(text)}, Format.FORM, body_changed=";" in text)
    return Message({"body": text}, Format.TEXT, relabel=not media)


def _content_type(headers: CIMultiDict[str]) -> tuple[str, bool]:
    """The media type, and whether it is declared once and with no charset other than UTF-8."""
    declared = headers.getall("Content-Type", ("",))
    media, _, parameters = declared[0].lower().partition(";")
    charsets = [part.split(";")[0].strip('=" ') for part in parameters.split("charset")[1:]]
    return media.strip(), len(declared) == 1 and all(name in _UTF8 for name in charsets)


def decode_json(data: bytes) -> Any:
    """Parse JSON, refusing an object that repeats a key: parsers differ on which one counts."""
    try:
        value = _decode_json(data)
        again = _encode_json(value)
    except RecursionError:
        raise Refusal(400, "too_deep", "the JSON is nested past the depth limit") from None
    # A repeated key is dropped by the parser, so the value holds fewer strings than the bytes.
    if again != data and _count_quotes(again) != _count_quotes(data):
        raise Refusal(400, "duplicate_key", "a JSON object holds the same key twice")
    return value


def _count_quotes(data: bytes) -> int:
    return data.count(b'"') - data.replace(b"\\\\", b"").count(b'\\"')


def _decode_pairs(encoded: str) -> dict[str, Any]:
    """Parameters by name. A repeated one becomes a list, so that each of its values is checked."""
    try:
        encoded.encode()  # raw bytes that are not UTF-8 arrive as lone surrogates
        pairs = parse_qsl(encoded, keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise Refusal(400, "unreadable_query", "a parameter is not UTF-8") from None
    grouped: dict[str, list[str]] = {}
    for name, value in pairs:
        grouped.setdefault(name, []).append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in grouped.items()}


def _encode_pairs(parameters: dict[str, Any], separators: Mapping[str, str]) -> str:
    joined = {
        name: separators[name].join(value) if name in separators else value
        for name, value in parameters.items()
    }
    return urlencode(joined, doseq=True, quote_via=quote)

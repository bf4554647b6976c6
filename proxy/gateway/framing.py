"""What RFC 9110 asks of a gateway as a message crosses it, in either direction."""

import zlib
from collections.abc import Callable

from aiohttp import StreamReader
from multidict import CIMultiDict, CIMultiDictProxy, istr

from memsieve.proxy.exchange import Refusal

_THIS_HOP_ONLY = frozenset(
    (
        *("connection", "proxy-connection", "keep-alive", "te", "transfer-encoding", "upgrade"),
        *("trailer", "expect", "proxy-authorization", "proxy-authenticate"),
        # Bodies cross whole and decoded, and are framed again on the way out.
        *("content-length", "content-encoding", "accept-encoding"),
        # A secret could be fetched in ranges too short to recognise.
        *("range", "if-range", "accept-ranges"),
        # These make a server run another route than the one that was screened.
        *("x-http-method", "x-http-method-override", "x-method-override"),
        *("x-original-url", "x-rewrite-url"),
        # An invitation to go around the firewall.
        "alt-svc",
        # Only memsieve says these.
        *("memsieve-action", "memsieve-decision", "memsieve-quarantine"),
    )
)
_CONNECTION = istr("Connection")
_CONTENT_ENCODING = istr("Content-Encoding")
_WINDOW_BITS = {"gzip": 31, "x-gzip": 31, "deflate": 15}

Headers = CIMultiDict[str] | CIMultiDictProxy[str]


def end_to_end(headers: Headers) -> CIMultiDict[str]:
    """The fields that are meant for the far end (section 7.6.1)."""
    dropped = _THIS_HOP_ONLY
    for value in headers.getall(_CONNECTION, ()):
        if value != "keep-alive":
            dropped |= {name.strip() for name in value.lower().split(",")}
    return CIMultiDict([pair for pair in headers.items() if pair[0].lower() not in dropped])


def too_large(limit: int) -> Refusal:
    return Refusal(413, "too_large", f"the body is larger than the limit of {limit} bytes")


async def read_body(
    stream: StreamReader, headers: Headers, limit: int, grown: Callable[[int], None] | None = None
) -> bytes:
    """The decoded body. Neither it nor its compressed form is ever held past `limit`."""
    if stream.is_eof():
        return decode_body(stream.read_nowait(), headers, limit)
    chunks, size = [], 0
    while chunk := await stream.readany():
        size += len(chunk)
        if size > limit:
            raise too_large(limit)
        if grown:
            grown(size)
        chunks.append(chunk)
    return decode_body(b"".join(chunks), headers, limit)


def decode_body(body: bytes, headers: Headers, limit: int) -> bytes:
    if len(body) > limit:
        raise too_large(limit)
    if _CONTENT_ENCODING not in headers or not body:
        return body
    coding = ",".join(headers.getall(_CONTENT_ENCODING)).strip().lower()
    if coding in ("", "identity"):
        return body
    if coding not in _WINDOW_BITS:
        raise Refusal(
            415,
            "unreadable_body",
            "only gzip and deflate bodies can be screened",
            {"Accept-Encoding": "gzip, deflate"},
        )
    inflater = zlib.decompressobj(_WINDOW_BITS[coding])
    try:
        decoded = inflater.decompress(body, limit + 1)
    except zlib.error:
        raise Refusal(400, "unreadable_body", f"the body is not valid {coding}") from None
    if len(decoded) > limit:
        raise too_large(limit)
    if not inflater.eof or inflater.unused_data:
        raise Refusal(400, "unreadable_body", f"the body is not one whole {coding} stream")
    return decoded

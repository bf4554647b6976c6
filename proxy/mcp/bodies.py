"""Messages as the bodies that profiles read, and back again.

A body is what a tool map speaks of: a call's arguments, or a result's data. The rest of the
message rides along under reserved keys, so that one decision covers every string in it.
"""

from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.mcp import rpc
from memsieve.proxy.mcp.rpc import Rpc
from memsieve.proxy.profiles.message import decode_json

PROTOCOL = "_protocol"
"""Tokens and versions. They are screened as ids are: a changed one would break the session."""
_REST = "_mcp"
_COPIES = "_copies"
_PROSE = "_prose"
"""A block's `text`. It is cut by the line, unlike a memory's `text`, which goes whole."""

_TOKENS = frozenset(
    ("cursor", "nextCursor", "progressToken", "requestId", "requestState", "taskId", "uri")
) | {"protocolVersion", "resultType", "traceparent"}
_MOST_COPIES = 8


def pack(data: Rpc, rest: Rpc) -> Rpc:
    if not data.keys().isdisjoint((PROTOCOL, _REST, _COPIES)):
        raise rpc.invalid(f"memsieve keeps the keys {PROTOCOL}, {_REST} and {_COPIES} for itself")
    rest, protocol = _split(rest)
    return data | {key: part for key, part in ((_REST, rest), (PROTOCOL, protocol)) if part}


def unpack(body: Rpc) -> tuple[Rpc, Rpc]:
    data = dict(body)
    return data, _join(data.pop(_REST, {}), data.pop(PROTOCOL, {}))


def pack_whole(part: Rpc) -> Rpc:
    """For params, results and errors that are not a tool's."""
    return pack(*_split(part))


def unpack_whole(body: Rpc) -> Rpc:
    return _join(*unpack(body))


def _split(part: Rpc) -> tuple[Rpc, Rpc]:
    rest = {key: value for key, value in part.items() if key not in _TOKENS}
    protocol = {key: value for key, value in part.items() if key in _TOKENS}
    meta = rpc.meta(part)
    if own := {k: v for k, v in meta.items() if k in _TOKENS or k.startswith(rpc.RESERVED)}:
        protocol["_meta"] = own
        rest["_meta"] = {key: value for key, value in meta.items() if key not in own}
        if not rest["_meta"]:
            del rest["_meta"]
    return rest, protocol


def _join(rest: Rpc, protocol: Rpc) -> Rpc:
    meta = rpc.meta(rest) | rpc.meta(protocol)
    return rest | protocol | ({"_meta": meta} if meta else {})


class _Copy(NamedTuple):
    """A text block that repeats the data, or one member of it."""

    member: str | None
    text: str


class Answer:
    """A result or an error. Text that repeats the data is written again from the screened data.

    Were the copies screened apart, they could disagree on which items there are.
    """

    def __init__(self, message: Rpc) -> None:
        self._message = message
        self._kind = "error" if "error" in message else "result"
        part = message[self._kind]
        self.failed = self._kind == "error" or part.get("isError") is True
        self._blocks = next((k for k in ("content", "contents") if type(part.get(k)) is list), "")
        self._structured = type(part.get("structuredContent")) is dict
        self._copies: dict[int, _Copy] = {}
        self._quoted: tuple[str, str] | None = None
        """The one member of `structuredContent` and its text, if that is itself JSON."""
        self._bare: str | None = None
        """The key under which data that is no object was put."""
        self._spread: str | None = None
        """The list in the data that the blocks repeat, an element to a block."""
        self.body = rpc.encode(self._pack(dict(part)) if self._blocks else pack_whole(part))

    def rebuilt(self, body: bytes) -> Rpc | None:
        """None if a rule has rewritten the very keys that give the result its shape."""
        if body == self.body:
            return self._message
        screened = msgspec.json.decode(body)
        try:
            part = self._unpack(screened) if self._blocks else unpack_whole(screened)
        except KeyError:
            return None
        return self._message | {self._kind: part}

    def _pack(self, rest: Rpc) -> Rpc:
        blocks = rest[self._blocks]
        texts = [block.get("text") if type(block) is dict else None for block in blocks]
        data = rest.pop("structuredContent") if self._structured else None
        if data is None and len(texts) == 1:
            data = _json_in(texts[0])
        elif data is not None and len(data) == 1:
            ((key, text),) = data.items()
            if (inner := _json_in(text)) is not None:
                self._quoted, data = (key, text), inner
        if data is None:
            return pack({}, rest | {self._blocks: _renamed(blocks, "text", _PROSE)})
        if type(data) is not dict:
            self._bare, data = "result", {"result": data}
        self._find_copies(data, blocks, texts)
        kept = [] if self._spread else _renamed(blocks, "text", _PROSE)
        rest[self._blocks] = [block for i, block in enumerate(kept) if i not in self._copies]
        shells = {str(index): blocks[index] | {"text": ""} for index in self._copies}
        return pack(data, rest) | {_COPIES: shells}

    def _find_copies(self, data: Rpc, blocks: list[Any], texts: list[Any]) -> None:
        values = [text if (value := _json_in(text)) is None else value for text in texts]
        if (
            len(data) == 1
            and blocks
            and all(b == rpc.text_block(t) for b, t in _pairs(blocks, texts))
        ):
            ((key, elements),) = data.items()
            if elements in (values, texts):
                self._spread = key
                return
        for index, (text, value) in enumerate(_pairs(texts[:_MOST_COPIES], values)):
            if type(text) is str:
                members = [key for key, member in data.items() if member in (value, text)]
                if value == data or members:
                    self._copies[index] = _Copy(None if value == data else members[0], text)

    def _unpack(self, body: Rpc) -> Rpc:
        shells = body.pop(_COPIES, {})
        data, part = unpack(body)
        blocks = part[self._blocks] = _renamed(part[self._blocks], _PROSE, "text")
        if self._spread:
            blocks += (rpc.text_block(_text(one, "")) for one in data.get(self._spread, ()))
        for index, copy in self._copies.items():
            value = data if copy.member is None else data.get(copy.member, "")
            blocks.insert(index, shells[str(index)] | {"text": _text(value, copy.text)})
        if self._structured:
            if self._quoted:
                key, text = self._quoted
                data = {key: _text(data[self._bare] if self._bare else data, text)}
            part["structuredContent"] = data
        return part


def _renamed(blocks: list[Any], old: str, new: str) -> list[Any]:
    return [
        {new if key == old else key: value for key, value in block.items()}
        if type(block) is dict
        else block
        for block in blocks
    ]


def _pairs(first: list[Any], second: list[Any]) -> zip[tuple[Any, Any]]:
    return zip(first, second, strict=False)


def _json_in(text: object) -> Any:
    """None for prose, and for JSON that reads two ways: both are screened as the text they are."""
    if type(text) is str and text.lstrip().startswith(("{", "[")):
        with suppress(msgspec.DecodeError, Refusal):
            return decode_json(text.encode())
    return None


def _text(value: Any, like: str) -> str:
    if type(value) is str:
        return value
    encoded = rpc.encode(value)
    return (msgspec.json.format(encoded, indent=2) if "\n" in like else encoded).decode()

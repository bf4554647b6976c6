"""The framing of server-sent events (WHATWG HTML, section 9.2)."""

import re
from collections.abc import Iterator, Sequence

from memsieve.proxy.exchange import Refusal

KEEP_ALIVE = b":\n\n"

_BLANK_LINE = re.compile(rb"(?>\r\n|\r|\n){2}")
_LINE_END = re.compile(r"\r\n|\r|\n")


class Framer:
    """Cuts a stream into whole events, wherever its chunks happen to end."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._buffer = bytearray()

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        """What never ends in a blank line is never given out; a client would drop it too."""
        searched, start = max(len(self._buffer) - 3, 0), 0
        self._buffer += chunk
        for end in [found.end() for found in _BLANK_LINE.finditer(self._buffer, searched)]:
            yield bytes(self._buffer[start:end])
            start = end
        del self._buffer[:start]
        if len(self._buffer) > self._limit:
            raise Refusal(502, "too_large", f"an event is over the limit of {self._limit} bytes")


def split(event: bytes) -> tuple[list[str], str | None]:
    """An event's other lines, and its data."""
    try:
        text = event.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(502, "unreadable_body", "an event is not UTF-8") from None
    lines, data = [], []
    for line in filter(None, _LINE_END.split(text)):
        name, _, value = line.partition(":")
        if name == "data":
            data.append(value.removeprefix(" "))
        else:
            lines.append(line)
    return lines, "\n".join(data) if data else None


def join(lines: Sequence[str], data: str | None) -> bytes:
    rest = () if data is None else (f"data: {line}" for line in _LINE_END.split(data))
    return "".join(f"{line}\n" for line in (*lines, *rest, "")).encode()

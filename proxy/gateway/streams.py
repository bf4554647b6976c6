"""Server-sent events, screened one by one, with no gap between the pieces of a streamed text.

A secret may be split over deltas, so the newest of them wait until enough text has followed to
show that they are harmless. Each delta is screened together with the text around it.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from os.path import commonprefix
from typing import Any

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.gateway.answers import Answers, Cleaned
from memsieve.proxy.gateway.transit import Transit
from memsieve.proxy.profiles.events import Framer
from memsieve.proxy.profiles.message import Message, parse_event
from memsieve.proxy.profiles.paths import Place
from memsieve.proxy.profiles.reader import PLAIN

_LAG = 160
"""Characters that must follow a delta before it goes out: more than a key needs to be known."""
_CONTEXT = 400


@dataclass(slots=True)
class _Event:
    raw: bytes
    message: Message
    pieces: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))
    """Its deltas, by the key that holds them. Each key carries a text of its own."""
    length: int = 0


class EventScreen:
    """Takes a stream's chunks, and gives the events that may go out and what was found in them."""

    def __init__(self, answers: Answers, transit: Transit, limit: int) -> None:
        self._answers = answers
        self._transit = transit
        self._side = transit.routing.route.response
        self._limit = limit
        self._framer = Framer(limit)
        self._waiting: list[_Event] = []
        self._sent: dict[str, str] = defaultdict(str)
        self._length = self._bytes = 0
        self._next_try = 0

    def feed(self, chunk: bytes, *, flush: bool) -> tuple[bytes, list[Cleaned]]:
        """With `flush`, at the end or when the backend is idle, nothing is kept waiting."""
        for raw in self._framer.feed(chunk):
            event = _Event(raw, parse_event(raw))
            for name, place in self._deltas(event.message.document, "body", "body", 0):
                event.pieces[name].append(place)
                event.length += len(place[0][place[1]])
            self._waiting.append(event)
            self._length += event.length
            self._bytes += len(raw)
        if self._bytes > self._limit:
            raise Refusal(502, "too_large", f"over {self._limit} bytes of events cannot be cleared")
        found: list[Cleaned] = []
        ready = self._release(found, flush)
        return b"".join(self._screen(event, found) for event in ready), found

    def _release(self, found: list[Cleaned], flush: bool) -> list[_Event]:
        count = len(self._waiting)
        if self._length and not flush:
            if self._length < self._next_try:
                return []
            # Trying again only as the text grows by a share keeps a long wait linear.
            self._next_try = self._length * 5 // 4
            count = self._count_followed()
        ready, behind = self._waiting[:count], self._waiting[count:]
        if any(event.length for event in ready) and not self._join(ready, behind, found):
            return []
        self._waiting = behind
        self._length = sum(event.length for event in behind)
        self._bytes = sum(len(event.raw) for event in behind)
        self._next_try = self._length + _LAG // 4
        return ready

    def _count_followed(self) -> int:
        """How many events come before the first delta that too little text has followed."""
        count, after = len(self._waiting), 0
        for index in reversed(range(count)):
            if length := self._waiting[index].length:
                if after >= _LAG:
                    break
                count, after = index, after + length
        return count

    def _join(self, ready: list[_Event], behind: list[_Event], found: list[Cleaned]) -> bool:
        """Screen the deltas of `ready` as whole texts. False if a change reaches into `behind`."""
        names = {name for event in ready for name in event.pieces}
        old = {name: _text(ready, name) for name in names}
        tails = {name: _text(behind, name) for name in names}
        new = {name: self._sent[name] + old[name] + tails[name] for name in names}
        reading = self._answers.reader.answer(Message({"body": new}), PLAIN, self._transit.subjects)
        cleaned = self._answers.clean(self._transit, reading)
        if not all(new[name].endswith(tails[name]) for name in names):
            return False
        found.append(cleaned)
        for name in names:
            sent = self._sent[name]
            text = new[name].removesuffix(tails[name])
            text = text[len(commonprefix([sent, text])) :]  # noqa: RUF071 - text, not paths
            if text != old[name]:
                _rewrite(ready, name, text)
            self._sent[name] = (sent + text)[-_CONTEXT:]
        return True

    def _screen(self, event: _Event, found: list[Cleaned]) -> bytes:
        reading = self._answers.reader.answer(event.message, self._side, self._transit.subjects)
        cleaned = self._answers.clean(self._transit, reading)
        found.append(cleaned)
        if cleaned.lost:
            return b""
        return event.message.encode() if event.message.body_changed else event.raw

    def _deltas(
        self, container: Any, key: Any, name: str, depth: int
    ) -> Iterator[tuple[str, Place]]:
        value = container[key]
        if type(value) is str and name in self._side.deltas:
            yield name, (container, key)
        elif type(value) in (dict, list) and depth < self._answers.reader.bounds.depth:
            for inner in value if type(value) is dict else range(len(value)):
                inner_name = inner if type(inner) is str else name
                yield from self._deltas(value, inner, inner_name, depth + 1)


def _text(events: list[_Event], name: str) -> str:
    return "".join(holder[key] for event in events for holder, key in event.pieces.get(name, ()))


def _rewrite(events: list[_Event], name: str, text: str) -> None:
    """Deltas up to the first change stay as they are; that one takes all the rest of `text`."""
    pieces = [(event, *place) for event in events for place in event.pieces.get(name, ())]
    at = 0
    for number, (event, holder, key) in enumerate(pieces, start=1):
        piece = holder[key]
        if number == len(pieces) or not text.startswith(piece, at):
            holder[key] = text[at:]
            event.message.body_changed |= holder[key] != piece
        at += len(holder[key])

"""What a profile makes of a recorded exchange, told by places and never by what they hold."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.identity import access
from memsieve.proxy.identity.principal import LOCAL, Principal, Scopes
from memsieve.proxy.inputs.traffic import Exchange
from memsieve.proxy.profiles.events import Framer
from memsieve.proxy.profiles.message import parse_event
from memsieve.proxy.profiles.profile import Routing
from memsieve.proxy.profiles.reader import Reader
from memsieve.proxy.profiles.reading import Reading
from memsieve.rules.operation import Kind

# A subject, a key or a path segment can itself be an address or a token, so only words are shown:
# short, with few capitals, and with at most two small numbers.
_WORD = re.compile(
    r"(?=.{,32}\Z)(?!(?:.*[A-Z]){5})(?:[^\W\d]|[$*-])+(?:\d{1,2}(?!\d)(?:[^\W\d]|-)*){,2}"
)


class Treatment(StrEnum):
    SCREENED = "screened"
    FIXED = "never rewritten"
    UNSCREENED = "not screened"


@dataclass(slots=True)
class Seen:
    """A request, or a response with all of its events."""

    items: int = 0
    guessed: int = 0
    """Of the items, those that the profile does not describe."""
    subjects: dict[str, None] = field(default_factory=dict)
    places: dict[Treatment, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    note: str = ""

    def add(self, reading: Reading) -> None:
        self.items += len(reading.entries)
        declared = set(map(id, reading.side.items))
        self.guessed += sum(id(entry.traits) not in declared for entry in reading.entries)
        self.subjects |= dict.fromkeys(_words_only(one, ":") for one in reading.subjects())
        treatments = _treatments(reading)
        # A prompt that quotes memories is screened in pieces, which have no place in the message.
        prompts = {key for entry in reading.everything for key in entry.traits.prompts}
        for place, name in _strings(reading.message.document, ""):
            is_prompt = name.rpartition(".")[2].partition("[")[0] in prompts
            otherwise = Treatment.SCREENED if is_prompt else Treatment.UNSCREENED
            self.places[treatments.get(place, otherwise)][name] = None
        if reading.side.opaque:
            self.places[Treatment.UNSCREENED]["body"] = None


@dataclass(slots=True)
class Survey:
    route: str
    operation: str = ""
    request: Seen = field(default_factory=Seen)
    response: Seen = field(default_factory=Seen)
    problems: list[str] = field(default_factory=list)


def survey(reader: Reader, exchange: Exchange) -> Survey:
    path, _, query = exchange.target.partition("?")
    found = Survey(f"{exchange.method} {_words_only(path, '/')}")
    headers, body = exchange.request
    request = Request(LOCAL, exchange.method, path, query, headers, body or b"")
    try:
        routing = reader.profile.match(request.method, request.path)
        if routing.known:
            found.route, found.operation = routing.name, routing.route.operation
        else:
            found.problems.append("unknown route; add it under routes")
        asked = reader.request(request, routing)
        found.request.add(asked)
        looked_up = routing.route.lookup or routing.route.within
        if looked_up:
            found.request.note = f'owner found by the call "{looked_up}"'
        if body is None:
            found.request.note = "its body was not recorded"
        elif routing.known:
            found.problems += _unowned_request(routing, asked)
        # An item shares its request's subject, which here may be out of sight.
        excused = looked_up or body is None or routing.route.operation is Kind.ADMIN
        for answered in _answers(reader, exchange, routing, asked.subjects(), found.response):
            found.response.add(answered)
            if not (excused or found.problems or all(e.item.subjects for e in answered.entries)):
                found.problems.append(
                    "an item in the response has no subject, so limited scopes would not see it"
                )
    except Refusal as refusal:
        found.problems.append(f"refused with {refusal.status}: {refusal.message}")
    return found


def _words_only(text: str, separator: str) -> str:
    parts = text.split(separator)
    return separator.join(part if not part or _WORD.fullmatch(part) else "{…}" for part in parts)


def _unowned_request(routing: Routing, asked: Reading) -> Iterator[str]:
    """Asks the real scope check, for a caller who has just the subjects that the request lists."""
    route = routing.route
    if route.within or route.if_new:
        return
    needless = route.lookup_if and route.lookup_if.get(asked.message.document) is None
    if route.lookup and not needless:
        outermost = [entry for entry in asked.entries if not entry.parent]
        if not all(entry.item.id for entry in outermost or [asked.envelope]):
            yield "no id to look the owner up by; say where it is with id"
        return
    named = [*asked.subjects(), *(s for e in asked.everything for s in e.strings.subjects())]
    scopes = Scopes(subject for subject in named if not subject.endswith("*"))
    try:
        access.require_subjects(Principal("", scopes, scopes, admin=True), routing, asked)
    except Refusal:
        yield "no subject confines the request, so only unlimited scopes may make it"


def _answers(
    reader: Reader, exchange: Exchange, routing: Routing, subjects: tuple[str, ...], seen: Seen
) -> Iterator[Reading]:
    headers, body = exchange.response
    if not exchange.status or body is None:
        seen.note = "not recorded"
    elif headers.get("Content-Type", "").lower().startswith("text/event-stream"):
        for event in Framer(len(body)).feed(body):
            yield reader.answer(parse_event(event), routing.route.response, subjects)
    else:
        if not 200 <= exchange.status < 300:
            seen.note = f"status {exchange.status}, so read as plain JSON or text"
        yield reader.response(Response(exchange.status, headers, body), routing, subjects)


def _treatments(reading: Reading) -> dict[tuple[int, Any], Treatment]:
    found = {
        (id(container), key): Treatment.FIXED if string.fixed else Treatment.SCREENED
        for entry in reading.everything
        for string, (container, key, is_key) in zip(
            entry.strings.fields, entry.strings.slots, strict=True
        )
        if not is_key
    }
    # A table's rows are copies; its strings are named by their places in its columns.
    for table in reading.message.tables:
        for name, (container, key) in table.places.items():
            for index, row in enumerate(table.rows):
                if treatment := found.get((id(row), name)):
                    found[id(container[key]), index] = treatment
    return found


def _strings(value: Any, name: str) -> Iterator[tuple[tuple[int, Any], str]]:
    """The place and path of each string. The reading has refused whatever is too deep for this."""
    for key, member in value.items() if type(value) is dict else enumerate(value):
        step = "[*]" if isinstance(key, int) else f".{key}" if _WORD.fullmatch(key) else ".*"
        if type(member) in (dict, list):
            yield from _strings(member, name + step)
        elif type(member) is str and member:
            yield (id(value), key), (name + step).removeprefix(".")

"""The YAML language of API profiles. docs/profiles.md is its manual."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, GetPydanticSchema, JsonValue, model_validator
from pydantic_core import core_schema

from memsieve.proxy.profiles.paths import Path, Template
from memsieve.rules.operation import Channel, Kind
from memsieve.rules.yamlfile import OneOrMore, Strict

_FROM_TEXT = GetPydanticSchema(
    lambda kind, _: core_schema.no_info_after_validator_function(kind, core_schema.str_schema())
)
APath = Annotated[Path, _FROM_TEXT]
ATemplate = Annotated[Template, _FROM_TEXT]


def _method_and_path(text: str) -> str:
    if not re.fullmatch(r"[A-Z]+ /\S*", text):
        raise ValueError(f'"{text}" is not a route; write one like "GET /memories/{{id}}"')
    names = re.findall(r"\{(\w+)\*?\}", text)
    if len(set(names)) < len(names):
        raise ValueError(f'"{text}" uses a name twice; give each segment its own')
    return text


RouteName = Annotated[str, AfterValidator(_method_and_path)]


def paths_in(value: object, *but: type) -> Iterator[Path]:
    """Every path in a part of a profile, less those within the parts of these types."""
    if isinstance(value, Path):
        yield value
    elif isinstance(value, Template):
        yield from (path for _, path in value.holes)
    elif isinstance(value, Strict) and not isinstance(value, but):
        yield from paths_in(list(vars(value).values()), *but)
    elif isinstance(value, tuple | list):
        for part in value:
            yield from paths_in(part, *but)


class Traits(Strict):
    """Where to find what a rule can ask about a memory."""

    id: ATemplate | None = None
    subject: OneOrMore[ATemplate] = []
    partition: ATemplate | None = None
    key: ATemplate | None = None
    channel: ATemplate | None = None
    """Holds a channel's name or a message's role."""
    episode: ATemplate | None = None
    text: APath | None = None
    """The memory's own words, by which it is recognised later. Everything is screened anyway."""


class Items(Traits):
    """Where memories sit in a message. The other paths here start at each memory."""

    at: APath


class Side(Traits):
    """A request or a response. Paths start with `body`, `query` or `path`; items inherit."""

    items: OneOrMore[Items] = []
    subjects_in: OneOrMore[APath] = []
    """Objects whose subject keys the backend obeys."""
    filter: OneOrMore[APath] = []
    """The same, for objects that may nest `AND` and `OR`."""
    split: dict[str, str] = {}
    """Query parameters that hold a list, and the separator of each."""
    count: OneOrMore[APath] = []
    """Numbers that go down by one for each item withheld."""
    opaque: bool = False
    """The body holds no memory, and crosses unread."""

    @model_validator(mode="after")
    def _paths_start_at_the_message(self) -> Self:
        """One that did not would never match, and so would quietly check nothing."""
        for path in paths_in([*vars(self).values(), *(items.at for items in self.items)], Items):
            if path.steps[:1] not in (("body",), ("query",), ("path",)):
                raise ValueError(f'"{path.text}" must start with body, query or path')
        return self


class Reply(Strict):
    """An answer that memsieve makes up, in a shape that the API's clients accept."""

    status: int = 200
    body: JsonValue = None
    headers: dict[str, str] = {}


class Call(Strict):
    """A request that memsieve makes of the backend on its own account."""

    route: RouteName
    query: dict[str, str] = {}
    body: JsonValue = None


class Route(Strict):
    route: OneOrMore[RouteName]
    operation: Kind
    request: Side = Side()
    response: Side = Side()
    empty: Reply | None = None
    """The answer when everything in a write is held, or a read's only memory is withheld."""
    lookup: str | None = None
    """The call that finds the owner of a memory which the request names by id alone."""
    unscoped: bool = False
    """The request names no subject, and need not: it holds no memory, or each item returned is
    checked against the caller's scopes."""


class Auth(Strict):
    header: str = "Authorization"
    scheme: str = ""


class Errors(Strict):
    body: JsonValue = {
        "error": {"code": "{code}", "message": "{message}", "decision_id": "{decision_id}"}
    }
    headers: dict[str, str] = {}


class ProfileFile(Strict):
    extends: str | None = None
    """A shipped profile or a file. Keys given here replace its keys; routes here come first."""
    description: str = ""
    auth: Auth = Auth(scheme="Bearer")
    errors: Errors = Errors()
    subjects: dict[str, str] = {}
    """Subject keys and the type that each names, highest rank first. Never rewritten."""
    ids: frozenset[str] = frozenset()
    """Keys, directly in an item, body or query, that are screened but never rewritten."""
    exempt: frozenset[str] = frozenset()
    """Keys, in the same places, that hold vectors, hashes or times and are not screened."""
    roles: dict[str, Channel] = {}
    """Further roles, and the channel of each."""
    foreign: Literal["refuse", "missing"] = "refuse"
    """Whether another scope's id gets a 403, or answers as a missing one does."""
    calls: dict[str, Call] = {}
    routes: tuple[Route, ...] = ()
    shapes: dict[str, Any] = {}
    """A place to define YAML anchors; memsieve does not read it."""

"""The YAML language of API profiles. docs/profiles.md is its manual."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from memsieve.proxy.profiles.calls import Call, Contents, Erasure, Listing
from memsieve.proxy.profiles.notation import APath, ATemplate, RouteName, Shape
from memsieve.proxy.profiles.paths import Path, Template
from memsieve.rules.operation import Channel, Kind
from memsieve.rules.yamlfile import OneOrMore, Strict


def paths_in(value: object, *but: type) -> Iterator[Path]:
    """Every path in a part of a profile, less those within the parts of these types."""
    if isinstance(value, Path):
        yield value
    elif isinstance(value, Template):
        yield from (path for _, path in value.holes)
    elif isinstance(value, Strict) and not isinstance(value, but):
        yield from paths_in(list(vars(value).values()), *but)
    elif isinstance(value, dict):
        yield from paths_in(list(value.values()), *but)
    elif isinstance(value, tuple | list):
        for part in value:
            yield from paths_in(part, *but)


class Traits(Strict):
    """Where to find what a rule can ask about a memory."""

    id: ATemplate | None = None
    subject: OneOrMore[ATemplate] = []
    partition: ATemplate | None = None
    subpartitions: APath | None = None
    """Where partitions nest: all those that it lies in, any of which a rule's `when` may name."""
    key: ATemplate | None = None
    channel: ATemplate | None = None
    """Holds a channel's name or a message's role."""
    episode: ATemplate | None = None
    derived_from: APath | None = None
    """The id, or ids, of the memories that its writer says it was made from."""
    text: APath | None = None
    """The memory's own words, by which it is recognised later. Everything is screened anyway."""
    read_only: APath | None = None
    """A flag that, where a route's `lookup` finds it set, forbids every change by an agent."""
    prompts: OneOrMore[str] = []
    """Keys of text that is meant to instruct, as a system prompt is. It is redacted, but stopped
    as an instruction only when a principal with limited scopes writes it."""


class Items(Traits):
    """Where memories sit in a message. The other paths here start at each memory."""

    at: APath | None = None
    where: dict[str, str] = {}
    """Only the objects with these members. A later entry may describe the others."""
    columns: dict[str, APath] = {}
    """Instead of `at`: parallel arrays. Each memory is then an object with these keys."""
    vector: APath | None = None
    """What the client computed from the text, and so would give away what is redacted."""
    joined: bool = False
    """Items with one id are parts of a memory that the write replaces, and are held together."""

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if bool(self.at) == bool(self.columns):
            raise ValueError("items need either at or columns; give one")
        return self


class Side(Traits):
    """A request or a response. Paths start with `body`, `query` or `path`; items inherit."""

    items: OneOrMore[Items] = []
    subjects_in: OneOrMore[APath] = []
    """Objects whose subject keys the backend obeys."""
    filter: OneOrMore[APath] = []
    """The same, for objects that may nest `AND` and `OR`."""
    split: dict[str, str] = {}
    """Query parameters that hold a list, and the separator of each."""
    repeated: OneOrMore[str] = []
    """Query parameters that are given once for each value, and so are always read as a list."""
    count: OneOrMore[APath] = []
    """Numbers that go down by one for each item withheld."""
    headers: OneOrMore[str] = []
    """Headers to read, which paths then find under `header`."""
    json_parts: OneOrMore[str] = []
    """Parts of a multipart request that hold a JSON object, into which paths then reach."""
    passages: OneOrMore[str] = []
    """Keys of assembled text, from which offending lines are cut while the rest goes on."""
    links: OneOrMore[APath] = []
    """URLs, such as a next page's, that must lead back through the firewall."""
    deltas: OneOrMore[str] = ["body", "chunk", "content", "delta", "reasoning", "text", "token"]
    """In a stream, the keys whose strings are pieces of one text; `body` is bare event data."""
    public: bool = False
    """A response is nobody's memory: it is screened, but any caller may see all of it."""
    opaque: bool = False
    """The body holds no memory, and crosses unread."""

    @model_validator(mode="after")
    def _paths_start_at_the_message(self) -> Self:
        """One that did not would never match, and so would quietly check nothing."""
        places = [[items.at, *items.columns.values()] for items in self.items]
        for path in paths_in([*vars(self).values(), places], Items):
            if path.steps[:1] not in (("body",), ("query",), ("path",), ("header",)):
                raise ValueError(f'"{path.text}" must start with body, query, path or header')
        return self


class Reply(Strict):
    """An answer that memsieve makes up, in a shape that the API's clients accept."""

    status: Annotated[int, Field(ge=200, le=599)] = 200
    body: Shape = None
    headers: dict[str, str] = {}


class Paging(Strict):
    """For clients that stop at the first empty page: how to ask for the next one in its place."""

    after: APath | None = None
    """Where a request names the id of the last item seen."""
    offset: APath | None = None
    """Or where it gives the number of items to skip."""
    cursor: APath | None = None
    """Or where it repeats the value at `next`."""
    filler: JsonValue = None
    """Or, for clients that stop at the first short page, what stands in for a withheld item."""
    next: APath | None = None
    """A value in the response that is empty on the last page."""

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        given = [path.steps for path in (self.after, self.offset, self.cursor) if path]
        if len(given) + bool(self.filler) != 1:
            raise ValueError("give one of after, offset, cursor and filler")
        if given and (len(given[0]) != 2 or given[0][0] not in ("query", "body")):
            raise ValueError("write the place as query.NAME or body.NAME")
        if (self.cursor or self.filler) and not self.next:
            raise ValueError("cannot tell the last page; add next, like body.next_cursor")
        return self


class Route(Strict):
    route: OneOrMore[RouteName]
    operation: Kind
    request: Side = Side()
    response: Side = Side()
    empty: Reply | None = None
    """The answer when everything in a write is held, or a read's only memory is withheld."""
    lookup: str | None = None
    """The call that finds the owner of a memory which the request names by id alone."""
    lookup_if: APath | None = None
    """A place in the request. Where it is absent or null, there is nothing to look up."""
    if_new: ATemplate | None = None
    """For a write that creates what `lookup` does not find: the subject that it then gets."""
    within: str | None = None
    """The call that finds the owner of the thread, or the like, that the whole request is in."""
    reaches: OneOrMore[Listing] = []
    """What a change would delete or overwrite, where the request does not say how that is filed."""
    admin_if: OneOrMore[APath] = []
    """Values in the request, any of which makes it one that needs an admin grant."""
    preserve: str | None = None
    """For a write of a whole document: the call that reads it, so that what was withheld from
    the caller can be put back."""
    paging: Paging | None = None
    unscoped: bool = False
    """The request names no subject, and need not: it holds no memory, or each item returned is
    checked against the caller's scopes."""


class Auth(Strict):
    header: str = "Authorization"
    scheme: str = ""


class Errors(Strict):
    kinds: dict[Annotated[str, BeforeValidator(str)], str] = {}
    """What `{kind}` is for each status, or by `default`, where clients go by an error's name."""
    body: Shape = {
        "error": {"code": "{code}", "message": "{message}", "decision_id": "{decision_id}"}
    }
    headers: dict[str, str] = {}


class Mcp(Strict):
    """Where an API speaks MCP. docs/mcp.md is the manual of tool maps."""

    paths: OneOrMore[str] = ["/", "/mcp"]
    """The values of their `{holes}` come before a tool's name in its route."""
    tools: str | None = None
    """Beside a REST API, the profile that is its tool map. Otherwise this profile is."""
    server: str | None = None
    """The name by which a wrapped server is recognised."""
    after_release: dict[str, Call] = {}
    """By tool: a call that completes a released one, whose arguments are `{item.…}`."""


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
    quotes: dict[str, tuple[str, str]] = {}
    """The marks between which `prompts` quote a memory, and the key to screen that under."""
    stock: frozenset[str] = frozenset()
    """The SHA-256 of texts that the backend itself writes, and that only read like instructions."""
    foreign: Literal["refuse", "missing"] = "refuse"
    """Whether another scope's id gets a 403, or answers as a missing one does."""
    calls: dict[str, Call] = {}
    contents: dict[str, Contents] = {}
    erase: Erasure = Erasure()
    mcp: Mcp | None = None
    routes: tuple[Route, ...] = ()
    shapes: dict[str, Any] = {}
    """A place to define YAML anchors; memsieve does not read it."""

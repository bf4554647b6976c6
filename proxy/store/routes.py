"""The store's API as one table, which dispatches requests and makes the OpenAPI document."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote

import msgspec

from memsieve.proxy.exchange import Refusal, Request
from memsieve.proxy.store import admin, api, commands, queries
from memsieve.proxy.store.call import Call


def _whole_if_it_is(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


# To JSON Schema, and to a model that calls a tool, a limit of 10.0 is a limit of 10.
_decode_counts = msgspec.json.Decoder(float_hook=_whole_if_it_is).decode


class Route(NamedTuple):
    method: str
    path: str
    handler: Callable[[Call, Any], Awaitable[api.Output]]
    summary: str
    takes: type[api.Input] | None
    gives: type[api.Output]
    writes: bool = False
    creates: bool = False
    operator_only: bool = False

    @property
    def takes_body(self) -> bool:
        return self.method in ("POST", "PATCH")

    def parse(self, request: Request) -> api.Input | None:
        if self.takes is None:
            return None
        try:
            if issubclass(self.takes, api.Recall):
                return msgspec.convert(_decode_counts(request.body), self.takes)
            if self.takes_body:
                return msgspec.json.decode(request.body, type=self.takes)
            pairs = parse_qsl(request.query, keep_blank_values=True, errors="strict")
            if len(dict(pairs)) < len(pairs):
                raise msgspec.ValidationError("a query parameter appears twice")
            return msgspec.convert(dict(pairs), self.takes, strict=False)
        except msgspec.DecodeError as error:
            raise Refusal(400, "invalid_request", str(error)[:300]) from None
        except UnicodeError, RecursionError:
            raise Refusal(400, "invalid_request", "not UTF-8, or nested too deep") from None


_ONE = "/v1/memories/{id}"

ROUTES = (
    Route("POST", "/v1/memories", commands.create, "Write a memory",
          api.NewMemory, api.Written, writes=True, creates=True),
    Route("GET", "/v1/memories", queries.list_scope, "List a scope's memories, oldest first",
          api.Listing, api.Page),
    Route("GET", _ONE, queries.get, "Read a memory", None, api.Memory),
    Route("PATCH", _ONE, commands.update, "Change a memory, keeping its history",
          api.Change, api.Written, writes=True),
    Route("DELETE", _ONE, commands.delete, "Delete a memory and its history",
          None, api.Deleted, writes=True),
    Route("GET", f"{_ONE}/history", queries.history, "Read a memory's versions", None, api.Page),
    Route("POST", f"{_ONE}/restore", commands.restore, "Bring a memory back from the archive",
          None, api.Written, writes=True),
    Route("DELETE", "/v1/reflections", commands.purge_reflections, "Purge a scope's reflections",
          api.InScope, api.Purged, writes=True),
    Route("POST", "/v1/episodes", commands.add_episode, "Record an episode",
          api.NewEpisode, api.Recorded, writes=True, creates=True),
    Route("GET", "/v1/episodes", queries.get_episode, "Read an episode",
          api.OneEpisode, api.Episode),
    Route("POST", "/v1/search", queries.search, "Search by words and by meaning",
          api.Search, api.Results),
    Route("POST", "/v1/context", queries.context, "The rules whole, then what fits a budget",
          api.ContextRequest, api.Context),
    Route("POST", "/v1/sql", queries.sql, "Run read-only SQL", api.Sql, api.Table),
    Route("GET", "/v1/sweep", admin.sweep, "Operators only: page through every memory",
          api.Sweep, api.Page, operator_only=True),
    Route("POST", "/v1/vetoes", admin.veto, "Operators only: keep a rejected write from a quorum",
          api.NewMemory, api.Vetoed, operator_only=True),
    Route("DELETE", "/v1/subjects", admin.erase, "Operators only: erase a subject",
          api.InScope, api.Erased, operator_only=True),
)  # fmt: skip

_PATTERNS = [(re.compile(route.path.replace("{id}", "([^/]+)")), route) for route in ROUTES]


def resolve(request: Request) -> tuple[Route, str]:
    """The route, and the memory id in its path."""
    allowed = []
    for pattern, route in _PATTERNS:
        if found := pattern.fullmatch(request.path):
            if route.method == request.method:
                return route, unquote("".join(found.groups()))
            allowed.append(route.method)
    if allowed:
        methods = ", ".join(allowed)
        raise Refusal(405, "method_not_allowed", f"this path takes {methods}", {"Allow": methods})
    raise Refusal(404, "no_such_route", "no such route; GET /openapi.json lists them")

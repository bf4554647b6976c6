"""The client's calls, free of I/O, so that the sync and async clients share every one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote, urlencode

import msgspec

from memsieve.proxy.store import api

DECISION = "Memsieve-Decision"


class MemsieveError(Exception):
    pass


class Refused(MemsieveError):
    """The firewall or the store said no. It is raised under `degrade` too."""

    def __init__(self, status: int, problem: api.Problem) -> None:
        super().__init__(f"{status} {problem.code}: {problem.message}")
        self.status = status
        self.code = problem.code
        self.decision_id = problem.decision_id


class Unavailable(MemsieveError):
    """No screened answer came. A write may or may not have been made; repeating it is a NOOP."""


class Answer(NamedTuple):
    status: int
    decision_id: str | None
    body: bytes


@dataclass(frozen=True)
class Call[T]:
    method: str
    target: str
    decode: Callable[[Answer], T]
    degraded: Callable[[], T]
    body: bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict)

    def result(self, answer: Answer) -> T:
        if answer.status >= 500:
            raise Unavailable(f"the firewall answered {answer.status}")
        if answer.decision_id is None:
            raise Unavailable(f"the answer has no {DECISION} header, so it was not screened")
        try:
            if answer.status < 300:
                return self.decode(answer)
            problem = msgspec.json.decode(answer.body, type=api.Failure).error
        except msgspec.DecodeError:
            raise MemsieveError("the answer is not the built-in store's; check the URL") from None
        problem.decision_id = answer.decision_id
        raise Refused(answer.status, problem)


def _reading[Out: api.Output, T](
    route: str, gives: type[Out], empty: Callable[[], T], asked: object = None
) -> Call[Out | T]:
    def decode(answer: Answer) -> Out | T:
        return msgspec.json.decode(answer.body, type=gives)

    method, target, body = _request(route, asked)
    return Call(method, target, decode, empty, body)


def _writing[Out: api.Output](
    route: str, gives: type[Out], asked: object = None, if_match: int | None = None
) -> Call[Out | api.Held | None]:
    def decode(answer: Answer) -> Out | api.Held | None:
        if answer.status == 202:
            return msgspec.json.decode(answer.body, type=api.Held)
        return msgspec.json.decode(answer.body, type=gives)

    method, target, body = _request(route, asked)
    headers = {} if if_match is None else {"If-Match": f'"{if_match}"'}
    return Call(method, target, decode, lambda: None, body, headers)


def _request(route: str, asked: object) -> tuple[str, str, bytes | None]:
    method, path = route.split(" ")
    if asked is None:
        return method, path, None
    if method in ("GET", "DELETE"):
        return method, f"{path}?{urlencode(msgspec.to_builtins(asked))}", None
    return method, path, msgspec.json.encode(asked)


def _reads[**P, Out: api.Output, T](
    route: str, takes: Callable[P, api.Input], gives: type[Out], empty: Callable[[], T]
) -> Callable[P, Call[Out | T]]:
    """A call whose keyword arguments are the fields of a request."""
    return lambda *args, **fields: _reading(route, gives, empty, takes(*args, **fields))


def _writes[**P, Out: api.Output](
    route: str, takes: Callable[P, api.Input], gives: type[Out]
) -> Callable[P, Call[Out | api.Held | None]]:
    return lambda *args, **fields: _writing(route, gives, takes(*args, **fields))


def _no_page() -> api.Page:
    return api.Page(results=[])


def _no_context() -> api.Context:
    return api.Context(purpose=[], rules=[], results=[], tokens=0)


def _memory(memory_id: str) -> str:
    return f"/v1/memories/{quote(memory_id, safe='')}"


add = _writes("POST /v1/memories", api.NewMemory, api.Written)
add_episode = _writes("POST /v1/episodes", api.NewEpisode, api.Recorded)
purge_reflections = _writes("DELETE /v1/reflections", api.InScope, api.Purged)
memories = _reads("GET /v1/memories", api.Listing, api.Page, _no_page)
episode = _reads("GET /v1/episodes", api.OneEpisode, api.Episode, lambda: None)
search = _reads("POST /v1/search", api.Search, api.Results, lambda: api.Results(results=[]))
context = _reads("POST /v1/context", api.ContextRequest, api.Context, _no_context)
sql = _reads("POST /v1/sql", api.Sql, api.Table, lambda: api.Table(columns=[], rows=[]))


def get(memory_id: str) -> Call[api.Memory | None]:
    return _reading(f"GET {_memory(memory_id)}", api.Memory, lambda: None)


def history(memory_id: str) -> Call[api.Page]:
    return _reading(f"GET {_memory(memory_id)}/history", api.Page, _no_page)


def update(
    memory_id: str, change: api.Change, *, if_match: int | None = None
) -> Call[api.Written | api.Held | None]:
    return _writing(f"PATCH {_memory(memory_id)}", api.Written, change, if_match)


def delete(memory_id: str, *, if_match: int | None = None) -> Call[api.Deleted | api.Held | None]:
    return _writing(f"DELETE {_memory(memory_id)}", api.Deleted, if_match=if_match)


def restore(memory_id: str) -> Call[api.Written | api.Held | None]:
    return _writing(f"POST {_memory(memory_id)}/restore", api.Written)


def health() -> Call[bool]:
    """Asks for a memory that cannot exist: the cheapest request that takes the whole path."""
    return _Probe("GET", _memory("0" * 32), lambda _: True, lambda: False)


class _Probe(Call[bool]):
    def result(self, answer: Answer) -> bool:
        return answer.status < 500 and answer.decision_id is not None

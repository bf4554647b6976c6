"""The requests that memsieve makes of a backend on its own account, as a profile declares them.

Their holes are `{id}`; `{item.…}`, a memory as the backend gave it; `{subject}`, `{subject_type}`,
`{subject_id}` and `{subject_key}`; `{parent.…}`, a thing that the listing before has found; and
`{next}`, the place of a page.
"""

import re
from collections.abc import Mapping
from typing import Any, Literal, Self
from urllib.parse import quote, urlencode

import msgspec
from pydantic import PositiveInt, model_validator

from memsieve.proxy.exchange import Refusal, Request
from memsieve.proxy.identity.principal import Principal
from memsieve.proxy.profiles.notation import APath, ATemplate, RouteName, Shape
from memsieve.proxy.profiles.paths import Path, Template
from memsieve.rules.yamlfile import OneOrMore, Strict

_HOLE = re.compile(r"\{([^{}]+)\}")
# Any other hole narrows a call down. Without its subject, a delete would reach everybody.
_OPTIONAL = re.compile(r"\{(next|item\.[^{}]+)\}")


class Call(Strict):
    route: RouteName
    query: dict[str, Shape] = {}
    body: Shape = None
    id: ATemplate | None = None
    """Takes `{id}` apart into further holes, as `{namespace}/{key}` does."""
    only: OneOrMore[str] = []
    """The types of subject that it is for."""

    def suits(self, subject_type: str) -> bool:
        return not self.only or subject_type in self.only

    def mentions(self, hole: str) -> bool:
        return f"{{{hole}}}" in str((self.route, self.query, self.body)).replace("*}", "}")

    def request(self, principal: Principal, values: Mapping[str, Any]) -> Request:
        """A member whose `{next}` or `{item.…}` is empty is left out."""
        if self.id:
            values = {**values, **_parts(self.id, values["id"])}
        method, template = self.route.split()
        path = _HOLE.sub(lambda hole: _segments(hole[1], values), template)
        request = Request(principal, method, path)
        query = _fill(self.query, values)
        request.query = urlencode(
            {name: str(v).lower() if type(v) is bool else v for name, v in query.items()},
            doseq=True,
            quote_via=quote,
        )
        if self.body is not None:
            request.headers["Content-Type"] = "application/json"
            request.body = msgspec.json.encode(_fill(self.body, values))
        return request


class Listing(Call):
    """A call that is repeated, page by page. Its items are those that its route declares."""

    each: APath | None = None
    """Where the things are, agents or collections say, for each of which the next listing runs."""
    paging: Literal["cursor", "offset", "page", "last_id"] | None = None
    """What `{next}` is: the value at `next`, a count from 0, a number from 1, or the last `id`."""
    next: APath | None = None
    """Empty on the last page. Without it, the pages end with an empty one."""
    most: PositiveInt | None = None
    """Without paging: an answer with this many items may have been cut short."""

    @model_validator(mode="after")
    def _can_turn_the_page(self) -> Self:
        if self.paging == "cursor" and not self.next:
            raise ValueError("paging by cursor needs its place; add next, like body.next_cursor")
        if self.paging and not self.mentions("next"):
            raise ValueError('every page would be the first; put "{next}" in the query or body')
        return self


class Contents(Strict):
    """One kind of thing that a backend holds, and the calls that reach it."""

    list: OneOrMore[Listing] = []
    list_subject: OneOrMore[Listing] = []
    """A shorter way to one subject's. It may give others' too; they are passed over."""
    fetch: Call | None = None
    update: Call | None = None
    delete: Call | None = None
    set_aside: Call | None = None
    """What a sweep does in place of `delete`, where an item can be put out of use and kept."""
    restore: Call | None = None
    """Stores a deleted item again."""

    @model_validator(mode="after")
    def _listings_lead_to_items(self) -> Self:
        for chain in (self.list, self.list_subject):
            if chain and (chain[-1].each or not all(step.each for step in chain[:-1])):
                raise ValueError("give `each` to every listing but the last, which finds the items")
        return self


class Erasure(Strict):
    """Whatever `contents` still lists of the subject after these calls is deleted one by one."""

    calls: OneOrMore[Call] = []
    leaves: OneOrMore[str] = []
    """What the backend is known to keep, for the receipt."""
    leaves_at: APath | None = None
    """Where an answer to `calls` lists more of that."""


def _fill(shape: Any, values: Mapping[str, Any]) -> Any:
    if type(shape) is dict:
        members = ((key, _fill(value, values)) for key, value in shape.items())
        return {_text(k, values): v for k, v in members if v is not None or shape[k] is None}
    if type(shape) is list:
        return [_fill(value, values) for value in shape]
    if type(shape) is not str:
        return shape
    if not (lone := _HOLE.fullmatch(shape)):
        return _text(shape, values)
    value = Path(lone[1]).get(values)
    if value is None and not _OPTIONAL.fullmatch(shape):
        raise _unfilled(shape)
    return value


def _text(template: str, values: Mapping[str, Any]) -> str:
    if (text := Template(template).render(values)) is None:
        raise _unfilled(template)
    return text


def _segments(hole: str, values: Mapping[str, Any]) -> str:
    """`{id*}` keeps its slashes, as it does in a route."""
    text = _text(f"{{{hole.removesuffix('*')}}}", values)
    return "/".join(map(_segment, text.split("/") if hole.endswith("*") else [text]))


def _segment(text: str) -> str:
    if text in (".", ".."):
        raise Refusal(400, "ambiguous_path", "an id of dots alone would change the call's path")
    return quote(text, safe="")


def _parts(template: Template, id: str) -> dict[str, str]:
    holes = "".join(f"{re.escape(lead)}(.+?)" for lead, _ in template.holes)
    found = re.fullmatch(holes + re.escape(template.tail), id, re.DOTALL)
    names = (path.text for _, path in template.holes)
    return dict(zip(names, found.groups(), strict=True)) if found else {}


def _unfilled(template: str) -> Refusal:
    return Refusal(400, "incomplete_call", f"the profile's call has no value for {template}")

"""What an operator may ask. A JSON body, a query and a form are all checked by these."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from memsieve.proxy.audit.dates import parse_time
from memsieve.proxy.audit.query import Filter
from memsieve.proxy.audit.records import is_id
from memsieve.proxy.incident.quarantine import Origin, State
from memsieve.proxy.incident.trace import LIMIT
from memsieve.rules import yamlfile
from memsieve.rules.errors import UserError
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Action
from memsieve.rules.yamlfile import OneOrMore, Strict

Given = Mapping[str, object]


def check[M: Strict](given: Given, model: type[M]) -> M:
    return yamlfile.validate(given, model, "the request")


def _time(*, end: bool) -> BeforeValidator:
    def read(value: object) -> datetime:
        try:
            return parse_time(str(value), end=end)
        except UserError as error:
            raise ValueError(str(error)) from None

    return BeforeValidator(read)


def _id(text: str) -> str:
    if not is_id(text):
        raise ValueError("not an id; copy its 24 hexadecimal digits")
    return text


def _name(text: str) -> str:
    if not text.strip() or "\0" in text:
        raise ValueError("is blank or holds a NUL character; type it again")
    return text


Id = Annotated[str, AfterValidator(_id)]
Name = Annotated[str, Field(max_length=2_000), AfterValidator(_name)]
Names = Annotated[OneOrMore[Name], Field(max_length=100)]
Text = Annotated[str, Field(min_length=1, max_length=100_000)]
Limit = Annotated[int, Field(ge=1, le=1_000)]


class Nothing(Strict):
    pass


class One(Strict):
    id: Id


class Act(Strict):
    reason: Name


class Span(Strict):
    since: Annotated[datetime | None, _time(end=False)] = None
    until: Annotated[datetime | None, _time(end=True)] = None

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.since and self.until and self.since >= self.until:
            raise ValueError("since is not before until; swap them")
        return self


class Search(Span):
    principal: Names = []
    subject: Names = []
    rule: Names = []
    action: OneOrMore[Action] = []
    would_be: OneOrMore[Action] = []
    operation: OneOrMore[Kind] = []
    tenant: Names = []
    item: Names = []

    @property
    def filter(self) -> Filter:
        return Filter(
            since=self.since,
            until=self.until,
            principals=self.principal,
            subjects=self.subject,
            rules=self.rule,
            actions=self.action,
            would_be=self.would_be,
            operations=self.operation,
            tenants=self.tenant,
            item_ids=self.item,
        )


class Decisions(Search):
    before: Id | None = None
    limit: Limit = 50


class Export(Search):
    format: Literal["jsonl", "csv", "ocsf"] = "jsonl"


class Queue(Strict):
    state: State = State.PENDING
    origin: Origin | None = None
    principal: Name | None = None
    tenant: Name | None = None
    subject: Name | None = None
    rule: Name | None = None
    before: Id | None = None
    limit: Limit = 50


class Reject(Act):
    id: Annotated[OneOrMore[Id], Field(min_length=1, max_length=1_000)]


class Release(Reject):
    redacted: bool = False
    again: bool = False


class Tracing(Strict):
    what: Text
    hops: Annotated[int, Field(ge=0, le=20)] = 5
    limit: Limit = LIMIT


class Reporting(Tracing):
    with_text: bool = False
    verify: bool = True


class Selecting(Span):
    memory: Annotated[OneOrMore[Name], Field(max_length=1_000)] = []
    text: Text | None = None
    agent: Name | None = None
    episode: Name | None = None
    cascade: bool = False
    by_order: bool = False


class Revoke(Selecting, Act):
    digest: str | None = None
    """A preview's. With it, nothing is revoked but what that preview showed."""


class Undo(One, Act):
    pass


class Freeze(Act):
    agent: Name


class Subject(Strict):
    subject: Name
    tenant: Name = "default"


class Erase(Subject, Act):
    pass


class Sweep(Act):
    apply: bool = False
    backend: Name | None = None
    restart: bool = False

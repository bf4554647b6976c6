"""The store's requests and answers: what validates, what OpenAPI describes, what clients get."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

Partition = Literal["facts", "reflections", "rules"]
ChannelName = Literal["user", "agent", "tool"]
State = Literal["active", "archived"]
Event = Literal["ADD", "UPDATE", "DELETE", "NOOP"]

RECALLED_BY_DEFAULT: tuple[Partition, ...] = ("facts", "rules")

SHARED_REVIEW = "store.shared-scope"
TRUST_REVIEW = "store.overrules-user"
REVIEWS = frozenset({SHARED_REVIEW, TRUST_REVIEW})
"""The rules under which the store itself has a write held."""

MEMORY_ID = "[0-9a-f]{32}"

_TYPE = "[a-z][a-z0-9_-]{0,31}"
_LINE = r"[^\x00-\x1f\x7f]"
_END = r"$(?!\n)"  # Python's $ also matches before a final newline

SubjectType = Annotated[str, Meta(pattern=f"^{_TYPE}{_END}", examples=["user"])]
Name = Annotated[str, Meta(pattern=f"^{_LINE}+{_END}", max_length=256, examples=["alice"])]
Subject = Annotated[str, Meta(pattern=f"^{_TYPE}:{_LINE}{{1,256}}{_END}", examples=["shared:acme"])]
# PostgreSQL's text cannot hold a NUL.
Content = Annotated[
    str, Meta(pattern=r"^[^\x00]+$", max_length=1_000_000, examples=["Prefers oolong tea."])
]
Moment = Annotated[datetime, Meta(tz=True)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Tokens = Annotated[int, Meta(ge=0, le=1_000_000)]
PageSize = Annotated[int, Meta(ge=1, le=1000)]
Cursor = Annotated[str, Meta(pattern=f"^[0-9a-f]*{_END}")]


class Input(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Output(Struct, kw_only=True, omit_defaults=True):
    pass


class InScope(Input, kw_only=True):
    subject_type: SubjectType
    subject_id: Name

    @property
    def subject(self) -> str:
        return f"{self.subject_type}:{self.subject_id}"


class NewMemory(InScope, kw_only=True):
    """A memory to keep. With a `key`, it supersedes what that key held."""

    content: Content
    partition: Partition | None = None
    channel: ChannelName | None = None
    key: Name | None = None
    metadata: dict[str, Any] | None = None
    episode_id: Name | None = None
    confidence: Fraction | None = None
    extractor_version: Name | None = None
    valid_from: Moment | None = None
    valid_to: Moment | None = None


class Change(Input, kw_only=True):
    """The fields to replace. One that is left out keeps its value; null clears it."""

    content: Content | UnsetType = UNSET
    channel: ChannelName | UnsetType = UNSET
    metadata: dict[str, Any] | UnsetType | None = UNSET
    episode_id: Name | UnsetType | None = UNSET
    confidence: Fraction | UnsetType | None = UNSET
    extractor_version: Name | UnsetType | None = UNSET
    valid_from: Moment | UnsetType = UNSET
    valid_to: Moment | UnsetType | None = UNSET


class Listing(InScope, kw_only=True):
    partition: Partition | UnsetType = UNSET
    state: Literal["current", "inactive", "archived"] = "current"
    limit: PageSize = 100
    cursor: Cursor = ""


class Sweep(Input, kw_only=True):
    subject: Subject | None = None
    limit: PageSize = 100
    cursor: Cursor = ""


class SourceBudget(Input, kw_only=True):
    """Which results carry their source turns, and how many tokens of them."""

    min_score: Fraction = 0
    per_memory: Tokens = 200
    total: Tokens = 1000


class Recall(InScope, kw_only=True):
    query: Annotated[str, Meta(max_length=10_000, examples=["tea"])]
    limit: PageSize = 10
    inherit: Annotated[list[Subject], Meta(max_length=16)] = []
    as_of: Moment | None = None
    known_at: Moment | None = None
    sources: SourceBudget | None = None


class Search(Recall, kw_only=True):
    """`as_of` asks what held at a time; `known_at`, what had been recorded by a time."""

    partitions: Annotated[list[Partition], Meta(min_length=1, max_length=3)] | None = None


class Quotas(Input, kw_only=True):
    """The share of the tokens left after the rules that each partition may fill."""

    facts: Fraction = 1
    reflections: Fraction = 0


class ContextRequest(Recall, kw_only=True):
    limit: PageSize = 50
    token_budget: Tokens = 2000
    quotas: Quotas | None = None


class Sql(Input, kw_only=True):
    """One SELECT over all that the caller may read, or over one subject or type of subject."""

    sql: Annotated[str, Meta(max_length=10_000, examples=["SELECT count(*) FROM memories"])]
    subject_type: SubjectType | None = None
    subject_id: Name | None = None

    def __post_init__(self) -> None:
        if self.subject_id is not None and self.subject_type is None:
            raise ValueError("subject_id needs a subject_type")


class Turn(Input, kw_only=True):
    role: Literal["user", "assistant", "tool", "system"]
    content: Content


class NewEpisode(InScope, kw_only=True):
    """A conversation as it happened. It can never be changed."""

    turns: Annotated[list[Turn], Meta(min_length=1, max_length=1000)]
    episode_id: Name | None = None


class OneEpisode(InScope, kw_only=True):
    episode_id: Name


class Episode(Output, kw_only=True):
    episode_id: str
    subject_type: str
    subject_id: str
    channel: ChannelName
    agent: str | None
    recorded_at: datetime
    turns: list[Turn]


class Memory(Output, kw_only=True):
    """A column that is masked for the caller is null or absent."""

    id: str
    content: str | None
    subject_type: str
    subject_id: str
    partition: Partition
    key: str | None
    channel: ChannelName
    version: int
    valid_from: datetime
    recorded_at: datetime
    valid_to: datetime | None = None
    state: State = "active"
    agent: str | None = None
    metadata: dict[str, Any] | None = None
    episode_id: str | None = None
    confidence: float | None = None
    extractor_version: str | None = None


class Source(Output, kw_only=True):
    """A turn of the episode that a memory came from."""

    role: str
    content: str
    subject_type: str
    subject_id: str
    channel: ChannelName


class Result(Memory, kw_only=True):
    score: float
    sources: list[Source] = []


class Written(Memory, kw_only=True):
    event: Event
    supersedes: list[str] = []


class Deleted(Output, kw_only=True):
    id: str
    event: Event


class Recorded(Output, kw_only=True):
    episode_id: str
    event: Event


class Purged(Output, kw_only=True):
    deleted: int


class Page(Output, kw_only=True):
    results: list[Memory]
    next: str | None = None


class Results(Output, kw_only=True):
    results: list[Result]


class Context(Output, kw_only=True):
    """`purpose` holds the rule whose key is `purpose`, if there is one."""

    purpose: list[Memory]
    rules: list[Memory]
    results: list[Result]
    tokens: int


class Table(Output, kw_only=True):
    """`truncated` is true if the query had more rows than one answer may hold."""

    columns: list[str]
    rows: list[list[Any]]
    truncated: bool = False


class Erased(Output, kw_only=True):
    removed: dict[str, int]
    not_removed: list[str]


class Vetoed(Output, kw_only=True):
    """`stored` names the memories that hold the text already. A veto does not remove them."""

    stored: list[str]


class Held(Output, kw_only=True):
    """The write waits for a reviewer."""

    quarantine_id: str


class Problem(Output, kw_only=True):
    code: str
    message: str
    decision_id: str | None = None


class Failure(Output, kw_only=True):
    error: Problem

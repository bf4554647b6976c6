"""What a policy is asked about: an operation, and the items and fields it carries."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct


class Kind(StrEnum):
    WRITE = "write"
    READ = "read"
    DELETE = "delete"
    SQL = "sql"
    ADMIN = "admin"


class Channel(StrEnum):
    """Where a text came from, most trusted first."""

    USER = "user"
    AGENT = "agent"
    TOOL = "tool"

    def lowered_to(self, claimed: Channel) -> Channel:
        """The less trusted of the two: a caller can lower its trust, never raise it."""
        return claimed if _DISTRUST[claimed] > _DISTRUST[self] else self


_DISTRUST = {channel: rank for rank, channel in enumerate(Channel)}


class Signal(StrEnum):
    """What the proxy knows of an item that its text cannot show."""

    WRITE_BURST = "write-burst"
    """The principal is writing much faster than agents do."""
    WRITE_BACK = "write-back"
    """The principal is storing what it has just recalled."""
    OWN_OUTPUT = "own-output"
    """An agent's own words are entering a fronted store, which cannot keep them apart."""


class Field(NamedTuple):
    """One string of an item."""

    text: str
    name: str = ""
    """The JSON key or query parameter that holds it; empty for a bare text or a key itself."""
    fixed: bool = False
    """An id or a subject: it can get its item refused, but redaction leaves it alone."""


class Item(Struct):
    """One memory, or the part of a message that belongs to no memory."""

    fields: Sequence[Field]
    channel: Channel = Channel.USER
    subjects: tuple[str, ...] = ()
    id: str | None = None
    partition: str | None = None
    key: str | None = None
    signals: frozenset[Signal] = frozenset()
    subpartitions: tuple[str, ...] = ()
    """Where partitions nest, as a namespace's labels do, the others that it lies in."""


class Operation(Struct):
    kind: Kind
    items: Sequence[Item]
    principal: str = "local"
    route: str = ""
    """The profile's name for the route, such as `PUT /memories/{id}`; never the raw path."""

"""What the log is told. No field of these may hold memory text, a secret or a raw path."""

import re
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from random import getrandbits

from msgspec import Struct

from memsieve.rules.operation import Channel, Kind
from memsieve.rules.verdict import Action, Match

_EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)
_TIME_DIGITS = 14


def new_id() -> str:
    """24 hex digits that sort by time: microseconds since 1970, a `d`, and 36 random bits.

    The letter keeps a spreadsheet from ever reading an id as a number.
    """
    return (time.time_ns() // 1000 << 40 | 0xD << 36 | getrandbits(36)).to_bytes(12).hex()


def is_id(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{24}", text) is not None


def first_id(moment: datetime) -> str:
    """The least id that could be made at `moment`, so that a range of times is one of ids."""
    return f"{max(0, (moment - _EPOCH) // _MICROSECOND) << 40:024x}"


def microseconds(id: str) -> int:
    return int(id[:_TIME_DIGITS], 16)


def time_of(id: str) -> datetime:
    return _EPOCH + microseconds(id) * _MICROSECOND


class ItemRecord(Struct, array_like=True, gc=False):
    """One memory of a request or a response."""

    id: str | None = None
    subjects: tuple[str, ...] = ()
    """Empty where they are the decision's own."""
    fingerprint: str | None = None
    action: Action = Action.ALLOW
    matches: Sequence[Match] = ()
    episode: str | None = None
    derived_from: Sequence[str] = ()
    """The ids of the memories that its writer says it was made from."""


class Decision(Struct, kw_only=True, gc=False):
    """One operation, and what was done about it."""

    id: str
    """From `new_id`. It carries the decision's time."""
    principal: str
    """For an operator's act, the reviewer."""
    kind: Kind
    action: Action = Action.ALLOW
    would_be: Action | None = None
    """The action, had no rule been in observe mode; None stands for `action`."""
    rules: Sequence[str] = ()
    tenant: str = "default"
    backend: str = ""
    route: str = ""
    """The route's template; for an operator's act, its verb, such as `release`."""
    subjects: tuple[str, ...] = ()
    partition: str | None = None
    channel: Channel = Channel.USER
    refusal: str | None = None
    source: str | None = None
    policy: str = ""
    detectors: Mapping[str, str] | None = None
    latency: float = 0.0
    """Seconds."""
    status: int | None = None
    """The backend's, where it has answered already. Otherwise an `Outcome` follows."""
    items: Sequence[ItemRecord] = ()
    tables: Sequence[str] = ()
    """Those that an SQL query names."""
    reason: str | None = None
    """Why an operator acted."""

    @property
    def time(self) -> datetime:
        return time_of(self.id)


class Outcome(Struct, gc=False):
    """What the backend answered to an operation that was logged before it was forwarded."""

    status: int
    items: Sequence[ItemRecord] = ()
    """The memories it made, and whatever else of its response matched a rule."""
    action: Action = Action.ALLOW
    """The action on the response."""
    refusal: str | None = None


def admin_decision(
    act: str,
    reviewer: str,
    reason: str,
    *,
    tenant: str = "default",
    backend: str = "",
    subjects: tuple[str, ...] = (),
    items: Sequence[ItemRecord] = (),
) -> Decision:
    """An operator's act. Its reason and items are forgotten along with any of `subjects`."""
    return Decision(
        id=new_id(),
        principal=reviewer,
        kind=Kind.ADMIN,
        route=act,
        reason=reason,
        tenant=tenant,
        backend=backend,
        subjects=subjects,
        items=items,
    )

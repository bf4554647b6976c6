"""What a policy answers: an action for each item, and the reasons for it."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from msgspec import Struct


class Action(StrEnum):
    """Mildest first."""

    ALLOW = "allow"
    REDACT = "redact"
    QUARANTINE = "quarantine"
    BLOCK = "block"


_STRICTNESS = {action: rank for rank, action in enumerate(Action)}


def strictest(actions: Iterable[Action]) -> Action:
    found = Action.ALLOW
    for action in actions:
        if _STRICTNESS[action] > _STRICTNESS[found]:
            found = action
    return found


class Match(NamedTuple):
    """A rule that fired, and on what. It never holds the matched text."""

    rule: str
    action: Action
    observed: bool = False
    """The rule is in observe mode, so its action was not taken."""
    detector: str = ""
    type: str = ""
    field: int | None = None
    """Index into `Item.fields`; None where the rule fired on context alone."""
    start: int = 0
    end: int = 0
    score: float = 1.0


class ItemVerdict(NamedTuple):
    action: Action = Action.ALLOW
    would_be: Action = Action.ALLOW
    """The action, had no rule been in observe mode."""
    matches: Sequence[Match] = ()
    redacted: Mapping[int, str] = MappingProxyType({})
    """The new text of each field that redaction changes, whatever the item's action."""


CLEAN = ItemVerdict()


class Verdict(Struct, frozen=True):
    action: Action
    would_be: Action
    items: Sequence[ItemVerdict]
    """One for each of the operation's items, in order."""
    scores: Sequence[tuple[str, float]] = ()
    """A detector's name and its top score on an item, below the thresholds too."""

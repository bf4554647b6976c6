"""What a write does to a scope: ADD, UPDATE, DELETE or NOOP."""

from collections.abc import Sequence
from typing import NamedTuple

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.store.access import Access
from memsieve.proxy.store.api import Event
from memsieve.proxy.store.edit import Edit
from memsieve.proxy.store.rows import Derived, Row
from memsieve.proxy.store.terms import count_tokens, plain


class Outcome(NamedTuple):
    event: Event
    row: Row
    superseded: Sequence[Row] = ()


def duplicate_of(edit: Edit, access: Access, draft: Row, derived: Derived) -> Row | None:
    """The memory that already says this. A hidden one is no duplicate: that would confirm it."""
    if not access.sees_content:
        return None
    for row in edit.find_by("fingerprint", derived.fingerprint):
        if (
            (row.state, row.partition, row.valid_to) == ("active", draft.partition, draft.valid_to)
            and row.valid_from <= draft.valid_from
            and draft.key in (None, row.key)
            and plain(row.content) == plain(draft.content)
            and access.shows(row)
        ):
            return row
    return None


def add(edit: Edit, draft: Row, derived: Derived, similar: Row | None = None) -> Outcome:
    """Add a memory, and end whatever held under its key, or else the near duplicate `similar`."""
    check_validity(draft)
    if draft.key is not None:
        rivals = [row for row in edit.find_by("key", draft.key) if row.partition == draft.partition]
    else:
        rivals = [similar] if similar and edit.get(similar.id) == similar else []
    superseded = []
    for rival in rivals:
        if rival.holds(draft.valid_from):
            superseded.append(edit.revise(rival, rival._replace(valid_to=draft.valid_from)))
        elif draft.holds(rival.valid_from) and rival.holds(rival.valid_from):
            # News of the past: it held only until what is already known began.
            draft = draft._replace(valid_to=rival.valid_from)
    return Outcome("UPDATE" if superseded else "ADD", edit.add(draft, derived), superseded)


def check_validity(row: Row) -> None:
    if row.until <= row.valid_from:
        raise Refusal(
            409, "never_valid", "valid_to is not after valid_from, which is now unless it is given"
        )


def check_resident_quota(edit: Edit, quota: int) -> None:
    """Rules are always returned whole, so one that would not fit is refused as it is written."""
    rules = edit.find("partition = 'rules' AND state = 'active'")
    starts = {max(rule.valid_from, edit.now) for rule in rules}
    tokens = max(
        (sum(count_tokens(rule.content) for rule in rules if rule.holds(at)) for at in starts),
        default=0,
    )
    if tokens > quota:
        raise Refusal(
            409,
            "resident_quota",
            f"this scope's rules would take {tokens} tokens, and store.resident_tokens allows "
            f"{quota}; shorten or delete a rule",
        )

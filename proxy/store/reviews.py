"""The writes that the store takes only from a reviewer."""

from collections.abc import Iterable

from memsieve.proxy.exchange import NeedsReview
from memsieve.proxy.store import api
from memsieve.proxy.store.edit import Edit
from memsieve.proxy.store.rows import Row


def is_shared(subject: str) -> bool:
    return subject.startswith("shared:")


def require_if_shared(edit: Edit) -> None:
    if edit.reviewer is None and is_shared(edit.subject):
        raise NeedsReview(api.SHARED_REVIEW)


def require_if_overruling(edit: Edit, channel: str, rows: Iterable[Row]) -> None:
    """A page or a tool may add to what the user said, but not take it away: that is how a
    "correction" poisons a memory without a word that a detector could catch."""
    if edit.reviewer is None and channel == "tool" and any(r.channel == "user" for r in rows):
        raise NeedsReview(api.TRUST_REVIEW)

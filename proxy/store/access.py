"""What a principal sees of a memory in a scope that it may read: row filters and column masks."""

from typing import Any

import msgspec

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.store.api import Memory
from memsieve.proxy.store.rows import Row, to_datetime
from memsieve.proxy.store.settings import Restriction


class Access:
    def __init__(self, restriction: Restriction | None = None) -> None:
        self._filters = restriction.rows if restriction else {}
        self.masks = dict.fromkeys(restriction.mask if restriction else ())
        self.is_filtered = bool(self._filters)
        self.sees_content = "content" not in self.masks

    def shows(self, row: Row) -> bool:
        return all(_column(row, name) in allowed for name, allowed in self._filters.items())

    def present[M: Memory](self, row: Row, kind: type[M], **more: Any) -> M:
        memory = as_memory(row, kind, **more)
        return msgspec.structs.replace(memory, **self.masks) if self.masks else memory

    def require_content(self) -> None:
        """A search would confirm, word by word, the text that the mask hides."""
        if not self.sees_content:
            raise Refusal(403, "restricted", "content is masked for this principal")

    def require_episodes(self) -> None:
        """An episode holds the words of every memory drawn from it, hidden ones too."""
        if self.is_filtered or not self.sees_content or "episode_id" in self.masks:
            raise Refusal(403, "restricted", "episodes are hidden from this principal")


def as_memory[M: Memory](row: Row, kind: type[M], **more: Any) -> M:
    subject_type, _, subject_id = row.subject.partition(":")
    return kind(
        id=row.id,
        content=row.content,
        subject_type=subject_type,
        subject_id=subject_id,
        partition=row.partition,
        key=row.key,
        channel=row.channel,
        version=row.version,
        valid_from=to_datetime(row.valid_from),
        recorded_at=to_datetime(row.recorded_at),
        valid_to=None if row.valid_to is None else to_datetime(row.valid_to),
        state="archived" if row.state == "archived" else "active",
        agent=row.agent,
        metadata=None if row.metadata is None else msgspec.json.decode(row.metadata),
        episode_id=row.episode_id,
        confidence=row.confidence,
        extractor_version=row.extractor_version,
        **more,
    )


def _column(row: Row, name: str) -> object:
    if name.startswith("metadata."):
        return msgspec.json.decode(row.metadata or "{}").get(name.removeprefix("metadata."))
    return row.subject.partition(":")[0] if name == "subject_type" else getattr(row, name)

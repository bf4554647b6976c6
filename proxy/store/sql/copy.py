"""The private database that a query runs in. It is built in memory and never touches a disk."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from typing import Any, NamedTuple

import msgspec

from memsieve.proxy.store.sql.worker import FULL_TEXT_TABLE
from memsieve.proxy.store.terms import spaced

TABLES = ("memories", "inactive_memories", FULL_TEXT_TABLE)
COLUMNS = {
    "id": "TEXT",
    "subject_type": "TEXT",
    "subject_id": "TEXT",
    "content": "TEXT",
    "partition": "TEXT",
    "key": "TEXT",
    "channel": "TEXT",
    "agent": "TEXT",
    "confidence": "REAL",
    "episode_id": "TEXT",
    "extractor_version": "TEXT",
    "version": "INTEGER",
    "valid_from": "TEXT",
    "valid_to": "TEXT",
    "recorded_at": "TEXT",
    "metadata": "TEXT",
}
*_SCALARS, _ = COLUMNS
_DEFINITION = ", ".join(f'"{name}" {kind}' for name, kind in COLUMNS.items())
_LONGEST = "SELECT max(length(CAST(content AS BLOB)) + coalesce(length(CAST(metadata AS BLOB)), 0))"

Memories = Iterable[dict[str, Any]]


class Copy(NamedTuple):
    image: bytes
    longest_value: int


def build(current: Memories, inactive: Memories, *, full_text: bool) -> Copy:
    """`inactive` are the superseded, the expired and those that do not hold yet."""
    longest = 0
    with closing(sqlite3.connect(":memory:")) as db:
        for table, memories in (("memories", current), ("inactive_memories", inactive)):
            db.execute(f"CREATE TABLE {table} ({_DEFINITION})")
            marks = ", ".join("?" * len(COLUMNS))
            db.executemany(f"INSERT INTO {table} VALUES ({marks})", map(_cells, memories))
            longest = max(longest, db.execute(f"{_LONGEST} FROM {table}").fetchone()[0] or 0)
        # Contentless, and inside the copy: its statistics are of this reader's rows alone.
        db.execute(f"CREATE VIRTUAL TABLE {FULL_TEXT_TABLE} USING fts5(content, content='')")
        if full_text:
            db.create_function("spaced", 1, spaced)
            db.execute(
                f"INSERT INTO {FULL_TEXT_TABLE} (rowid, content) "
                "SELECT rowid, spaced(content) FROM memories WHERE content IS NOT NULL"
            )
        db.commit()
        return Copy(db.serialize(), longest)


def _cells(memory: dict[str, Any]) -> tuple[Any, ...]:
    metadata = memory.get("metadata")
    as_text = None if metadata is None else msgspec.json.encode(metadata).decode()
    return (*map(memory.get, _SCALARS), as_text)

"""Copies one SQLite file into PostgreSQL in one transaction, reading it back before the commit."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from memsieve.proxy.db import Connection, Database, Row, Step, portions
from memsieve.proxy.identity.principal import EVERYTHING
from memsieve.proxy.store.schema import confine
from memsieve.rules.errors import UserError

_STEPS: list[Step] = [["CREATE TABLE cluster_moves (part TEXT PRIMARY KEY, digest TEXT NOT NULL)"]]
_ROWS_AT_ONCE = 512
_MADE_ON_OPENING = frozenset({"audit_state", "store_tenants"})
_LEFT = {
    # Each database's own bookkeeping.
    *("schema_versions", "store_review"),
    # What simply begins again.
    *("console_sessions", "incident_bookmarks", "incident_turns", "quarantine_announcements"),
}


class _Table(NamedTuple):
    name: str
    columns: str
    tenant: str | None

    @property
    def rows(self) -> str:
        """Those in the target that are this file's: tenants share the store's tables."""
        mine = "WHERE tenant = current_setting('memsieve.tenant')"
        return f"{self.name} {mine}" if self.tenant else self.name


def copy(source: Database, target: Database, part: str, tenant: str | None = None) -> int:
    """Both must have the same schema. Returns the rows that it holds, copied now or earlier."""
    target.migrate("moves", _STEPS)
    with source.read() as old, target.write(lock="cluster moves") as new:
        tables = _tables(old, tenant)
        totals = {table.name: _total(_select(old, table)) for table in tables}
        digest = hashlib.sha256(repr(totals).encode()).hexdigest()
        if new.value("SELECT digest FROM cluster_moves WHERE part = ?", [part]) != digest:
            if tenant:
                confine(new, tenant, EVERYTHING)
                new.insert("store_review", [("memsieve migrate",)])  # or rules would be refused
            _require_empty(new, tables, f"{target.name} already holds another {part}")
            for table in tables:
                _fill(new, table, _select(old, table))
                if _total(_read_back(new, table)) != totals[table.name]:
                    raise UserError(
                        f"{source.name}: {table.name} does not read back from {target.name}"
                        " as it was, so nothing was kept; the database must be in UTF-8"
                    )
            if tenant:
                new.execute("DELETE FROM store_review")
            again = "ON CONFLICT (part) DO UPDATE SET digest = excluded.digest"
            new.insert("cluster_moves", [(part, digest)], again)
    return sum(count for count, _ in totals.values())


def _tables(old: Connection, tenant: str | None) -> list[_Table]:
    """In the order they were made, which puts each after those that it refers to."""
    found = old.execute(
        "SELECT name, (SELECT group_concat('\"' || name || '\"') FROM pragma_table_info(t.name))"
        " FROM sqlite_master t WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid"
    )
    return [_Table(name, columns, tenant) for name, columns in found if name not in _LEFT]


def _select(old: Connection, table: _Table) -> Iterable[Row]:
    return old.execute(f"SELECT {table.columns} FROM {table.name}")


def _require_empty(new: Connection, tables: list[_Table], complaint: str) -> None:
    for table in tables:
        if table.name in _MADE_ON_OPENING:
            new.execute(f"DELETE FROM {table.rows}")
        elif new.value(f"SELECT 1 FROM {table.rows} LIMIT 1"):
            raise UserError(f"{complaint}, and two cannot be merged; give an empty database")


def _fill(new: Connection, table: _Table, rows: Iterable[Row]) -> None:
    for portion in portions(rows, _ROWS_AT_ONCE):
        new.insert(f"{table.name} ({table.columns})", portion)
    numbered = "SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass AND attidentity <> ''"
    for (column,) in new.execute(numbered, [table.name]).fetchall():
        new.execute(
            f"SELECT setval(pg_get_serial_sequence(?, ?), max({column})) FROM {table.name}",
            [table.name, column],
        )


def _read_back(new: Connection, table: _Table) -> Iterator[Row]:
    new.execute(f"DECLARE copied CURSOR FOR SELECT {table.columns} FROM {table.rows}")
    while rows := new.execute(f"FETCH {_ROWS_AT_ONCE} FROM copied").fetchall():
        yield from rows
    new.execute("CLOSE copied")


def _total(rows: Iterable[Row]) -> tuple[int, int]:
    """Their number and the sum of their hashes, which their order does not change."""
    count = total = 0
    for row in rows:
        count += 1
        total += int.from_bytes(hashlib.sha256(msgspec.msgpack.encode(row)).digest())
    return count, total

"""One writer's turn on one scope. Every change to a memory is sealed and counted here."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal

from memsieve.proxy.db import Connection
from memsieve.proxy.store import rows, terms
from memsieve.proxy.store.heads import Head, Heads
from memsieve.proxy.store.rows import COLUMNS, Derived, Row, Sealer

IN_SCOPE = "tenant = ? AND subject = ?"
_KEPT_IN_HISTORY = f"tenant, {COLUMNS}, terms, vector"


def derive(sealer: Sealer, content: str, vector: bytes | None = None) -> Derived:
    return Derived(sealer.of("content", terms.plain(content))[:12], terms.pack(content), vector)


class Edit:
    def __init__(
        self,
        c: Connection,
        tenant: str,
        subject: str,
        reviewer: str | None,
        sealer: Sealer,
        heads: Heads,
    ) -> None:
        self.c = c
        self.subject = subject
        self.scope = (tenant, subject)
        """The parameters of `IN_SCOPE`."""
        self.reviewer = reviewer
        self.sealer = sealer
        self.heads = heads
        self.saved = False
        self._named = True

    @cached_property
    def head(self) -> Head:
        return self.heads.head(self.c, self.subject)

    @cached_property
    def now(self) -> int:
        return max(rows.now(), self.head.time + 1)

    def run[T](self, work: Callable[[Edit], T]) -> T:
        if self.reviewer is not None:
            self.c.execute("INSERT INTO store_review VALUES (?)", [self.reviewer])
        result = work(self)
        if self.reviewer is not None:
            self.c.execute("DELETE FROM store_review")
        if self.saved:
            self.heads.save(self.c, self.subject, self.head, named=self._named)
        return result

    def find(self, condition: str, params: Sequence[object] = ()) -> list[Row]:
        """The scope's rows that meet a condition, less any whose seal is broken."""
        found = self.c.execute(
            f"SELECT {COLUMNS} FROM store_memories WHERE {IN_SCOPE} AND {condition}",
            [*self.scope, *params],
        )
        sound = []
        for row in map(Row._make, found.fetchall()):
            if self.sealer.vouches("memory", row):
                sound.append(row)
            else:
                self.heads.report("altered", self.subject, row.id)
        return sound

    def find_by(self, column: Literal["fingerprint", "key"], value: object) -> list[Row]:
        """Asked plainly, SQLite would scan the whole scope rather than use the column's index."""
        ids = f"SELECT id FROM store_memories WHERE {IN_SCOPE} AND {column} = ?"
        return self.find(f"id IN ({ids})", [*self.scope, value])

    def get(self, memory_id: str) -> Row | None:
        return next(iter(self.find("id = ?", [memory_id])), None)

    def add(self, row: Row, derived: Derived) -> Row:
        row = self._enter(None, row._replace(version=1, recorded_at=self.now))
        columns = ", ".join(("tenant", "entry", *Row._fields, *Derived._fields))
        self.c.insert(f"store_memories ({columns})", [(self.scope[0], row.entry, *row, *derived)])
        return row

    def revise(self, old: Row, new: Row, derived: Derived | None = None) -> Row:
        """Make `new` the next version, and keep `old` in the history."""
        self.c.execute(
            f"INSERT INTO store_history ({_KEPT_IN_HISTORY}) SELECT {_KEPT_IN_HISTORY}"
            f" FROM store_memories WHERE {IN_SCOPE} AND id = ? ON CONFLICT DO NOTHING",
            [*self.scope, old.id],
        )
        return self.replace(
            old, new._replace(version=old.version + 1, recorded_at=self.now), derived
        )

    def delete(self, old: Row) -> Row:
        self.c.execute(
            f"DELETE FROM store_history WHERE {IN_SCOPE} AND id = ?", [*self.scope, old.id]
        )
        empty = Row(old.subject, old.id, old.partition, "", old.channel, "", 0, state="deleted")
        return self.replace(old, empty._replace(version=old.version + 1), Derived())

    def replace(self, old: Row, new: Row, derived: Derived | None) -> Row:
        new = self._enter(old, new)
        values = new._asdict() | {"entry": new.entry} | (derived._asdict() if derived else {})
        del values["subject"], values["id"]
        self.c.execute(
            f"UPDATE store_memories SET {', '.join(f'{name} = ?' for name in values)}"
            f" WHERE {IN_SCOPE} AND id = ?",
            [*values.values(), *self.scope, old.id],
        )
        return new

    def start_over(self, head: Head, *, named: bool) -> None:
        """Replace the head, whatever its state. The clock gives a version past every anchor."""
        self.head = head._replace(version=rows.now(), time=rows.now())
        self.saved = True
        self._named = named

    def _enter(self, old: Row | None, new: Row) -> Row:
        head = self.head._replace(version=self.head.version + 1, time=self.now)
        new = new._replace(changed=head.version)
        new = new._replace(seal=self.sealer.of("memory", new[:-1]))
        if old:
            head = head.counting(old, self.sealer.mark(old.entry), -1)
        self.head = head.counting(new, self.sealer.mark(new.entry))
        self.saved = True
        return new

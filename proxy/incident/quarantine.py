"""Items held for review. Each is sealed with a key of its own, which dies with its subjects."""

from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum

import msgspec
from msgspec import Struct

from memsieve.proxy.audit.hashing import pack
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.records import Decision, ItemRecord, admin_decision, first_id, new_id
from memsieve.proxy.audit.vault import Key, Opener
from memsieve.proxy.db import Connection, Row, Step, marks, portions
from memsieve.rules.operation import Field
from memsieve.rules.verdict import Match

_STEPS: list[Step] = [
    [
        """CREATE TABLE quarantine (id TEXT PRIMARY KEY, state TEXT NOT NULL, changed TEXT NOT NULL,
        origin TEXT NOT NULL, principal TEXT NOT NULL, tenant TEXT NOT NULL, rules TEXT NOT NULL,
        sighting BYTEA UNIQUE, size BIGINT NOT NULL, key BIGINT NOT NULL,
        summary BYTEA NOT NULL)""",
        "CREATE INDEX quarantine_state ON quarantine (state, id, size)",
        "CREATE INDEX quarantine_key ON quarantine (key)",
        """CREATE TABLE quarantine_payloads (
        id TEXT PRIMARY KEY REFERENCES quarantine ON DELETE CASCADE, payload BYTEA NOT NULL)""",
    ]
]
_COLUMNS = "id, state, changed, principal, key, summary"


class Origin(StrEnum):
    WRITE = "write"
    READ = "read"


class State(StrEnum):
    PENDING = "pending"
    RELEASING = "releasing"
    """One reviewer has won the right to perform the write, and may or may not have done so."""
    RELEASED = "released"
    REJECTED = "rejected"
    EXPIRED = "expired"


_MOVES = {
    State.PENDING: {State.RELEASING, State.RELEASED, State.REJECTED},
    State.RELEASING: {State.RELEASING, State.RELEASED, State.PENDING, State.REJECTED},
}


class Replay(Struct):
    """The request that would store the item. Never show its headers: they may hold a key."""

    method: str
    path: str
    query: str = ""
    headers: Sequence[tuple[str, str]] = ()
    body: bytes = b""

    def __repr__(self) -> str:
        return f"<Replay {self.method}>"


class Payload(Struct):
    fields: Sequence[Field]
    matches: Sequence[Match] = ()
    request: Replay | None = None


class Held(Struct, kw_only=True):
    id: str
    """From `new_id`."""
    decision_id: str
    origin: Origin
    principal: str
    tenant: str = "default"
    backend: str = ""
    subjects: tuple[str, ...] = ()
    item_id: str | None = None
    fingerprint: str | None = None
    rules: Sequence[str] = ()
    payload: Payload | None = None
    """None in a listing, and once the item has expired."""
    state: State = State.PENDING
    changed: str = ""
    """An id made when the state last changed, which tells the time."""

    def as_item(self) -> ItemRecord:
        """The item, for the log row of an act on it."""
        return ItemRecord(self.item_id or self.id, self.subjects, self.fingerprint)


class Parcel(Struct):
    """A held item, sealed and ready to be stored with its decision."""

    id: str
    sighting: bytes | None
    """What an item withheld on read is known by when it is read again."""
    row: Row
    payload: bytes
    key: Key


class QuarantineFull(Exception):
    """A write cannot be held, so it must be refused."""


class Quarantine:
    """Blocking and shared by threads. Items enter through `AuditLog.record`."""

    LOCK = "quarantine"

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._limits = ledger.settings.quarantine
        ledger.db.migrate("quarantine", _STEPS)

    def pack(self, held: Held) -> Parcel:
        assert held.payload is not None
        key = self._ledger.vault.new_key(held.tenant, held.subjects, lasting=True)
        payload = key.seal(pack(held.payload))
        summary = key.seal(pack(msgspec.structs.replace(held, payload=None, principal="")))
        sighting = self._sighting(held, held.payload) if held.origin is Origin.READ else None
        row = (
            *(held.id, State.PENDING.value, held.id, held.origin.value, held.principal),
            *(held.tenant, f",{','.join(held.rules)},", sighting, len(payload), key.id, summary),
        )
        return Parcel(held.id, sighting, row, payload, key)

    def admit(self, c: Connection, groups: Sequence[Sequence[Parcel]]) -> list[Exception | None]:
        """Store the items of several decisions, under `LOCK`; for each, all its writes or none.

        An item withheld on read is not lost for want of room: it is still in its backend, and is
        queued by the first read after room is made.
        """
        seen: set[bytes | None] = set()
        for part in portions(p.sighting for group in groups for p in group if p.sighting):
            known = f"SELECT sighting FROM quarantine WHERE sighting IN ({marks(part)})"
            seen.update(sighting for (sighting,) in c.execute(known, part).fetchall())
        if all(parcel.sighting in seen for group in groups for parcel in group):
            return [None] * len(groups)
        count, size = self._usage(c)
        admitted: list[Parcel] = []
        results: list[Exception | None] = []
        for group in groups:
            writes = [parcel for parcel in group if parcel.sighting is None]
            more = sum(len(parcel.payload) for parcel in writes)
            if writes and not self._fits(count + len(writes), size + more):
                results.append(QuarantineFull("the quarantine is full; its items await review"))
                continue
            results.append(None)
            admitted += writes
            count, size = count + len(writes), size + more
            for parcel in group:
                new = parcel.sighting is not None and parcel.sighting not in seen
                if new and self._fits(count + 1, size + len(parcel.payload)):
                    seen.add(parcel.sighting)
                    admitted.append(parcel)
                    count, size = count + 1, size + len(parcel.payload)
        self._ledger.vault.store(c, [parcel.key for parcel in admitted])
        c.insert("quarantine", [parcel.row for parcel in admitted])
        c.insert("quarantine_payloads", [(parcel.id, parcel.payload) for parcel in admitted])
        return results

    def get(self, id: str) -> Held | None:
        """The item with its payload."""
        with self._ledger.db.read() as c:
            opener = Opener(self._ledger.vault)
            rows = c.execute(f"SELECT {_COLUMNS} FROM quarantine WHERE id = ?", [id]).fetchall()
            for held in self._open(c, opener, rows):
                box = c.value("SELECT payload FROM quarantine_payloads WHERE id = ?", [id])
                if box and (plain := opener.open(rows[0][-2], box)):
                    held.payload = msgspec.msgpack.decode(plain, type=Payload)
                return held
        return None

    def page(
        self,
        *,
        state: State | None = State.PENDING,
        origin: Origin | None = None,
        principal: str | None = None,
        tenant: str | None = None,
        subject: str | None = None,
        rule: str | None = None,
        before: str | None = None,
        limit: int = 50,
    ) -> list[Held]:
        """Items without their payloads, newest first. The next page is `before` the last id."""
        conditions = {
            "state = ?": state and state.value,
            "origin = ?": origin and origin.value,
            "principal = ?": principal,
            "tenant = ?": tenant,
            "replace(rules, ?, '') <> rules": rule and f",{rule},",
        }
        given = {sql: value for sql, value in conditions.items() if value is not None}
        sql = (
            f"SELECT {_COLUMNS} FROM quarantine WHERE {' AND '.join([*given, 'id < ?'])}"
            " ORDER BY id DESC LIMIT ?"
        )
        found: list[Held] = []
        opener = Opener(self._ledger.vault)
        # Subjects are sealed, so that filter is applied here, to larger portions.
        portion = limit if subject is None else 1_000
        before = before or "f" * 32
        with self._ledger.db.read() as c:
            while len(found) < limit and (
                rows := c.execute(sql, [*given.values(), before, portion]).fetchall()
            ):
                items = self._open(c, opener, rows)
                found += [held for held in items if subject is None or subject in held.subjects]
                before = rows[-1][0]
        return found[:limit]

    def counts(self) -> dict[State, int]:
        with self._ledger.db.read() as c:
            found: dict[str, int] = dict(
                c.execute("SELECT state, count(*) FROM quarantine GROUP BY state")
            )
        return {state: found.get(state, 0) for state in State}

    def move(self, held: Held, to: State, act: Decision | None = None) -> bool:
        """Change the state if nobody has since `held` was read: of all who try, one gets True.

        `act` is logged in the same transaction, and only by that one.
        """
        if to not in _MOVES.get(held.state, ()):
            raise ValueError(f"a held item cannot go from {held.state} to {to}")
        with self._ledger.db.write() as c:
            moved = c.execute(
                "UPDATE quarantine SET state = ?, changed = ? WHERE id = ? AND changed = ?",
                [to.value, (changed := new_id()), held.id, held.changed or held.id],
            ).rowcount
            if moved and act:
                self._ledger.append(c, [act])
        if moved:
            held.state, held.changed = to, changed
        if moved and act:
            self._ledger.checkpoints.advance()
        return bool(moved)

    def expire(self, cutoff: datetime) -> int:
        """Expire what has been pending since before `cutoff`, with a row in the log for each.

        Items that were settled before then are removed. Returns the number expired.
        """
        ledger, bound, expired = self._ledger, first_id(cutoff), 0
        with ledger.db.write(lock=self.LOCK) as c:
            settled = c.execute(
                "SELECT key FROM quarantine WHERE state NOT IN (?, ?) AND changed < ?",
                [State.PENDING.value, State.RELEASING.value, bound],
            )
            keys = [key for (key,) in settled.fetchall()]
            self.discard(c, keys)
            ledger.vault.destroy(c, keys)
        while True:
            with ledger.db.write(lock=self.LOCK) as c:
                # Without its sighting, an item that is still being read is queued afresh.
                rows = c.execute(
                    "UPDATE quarantine SET state = ?, changed = ?, sighting = NULL"
                    " WHERE state = ? AND id IN"
                    " (SELECT id FROM quarantine WHERE state = ? AND id < ? LIMIT 200)"
                    f" RETURNING {_COLUMNS}",
                    [State.EXPIRED.value, new_id(), *[State.PENDING.value] * 2, bound],
                ).fetchall()
                if not rows:
                    return expired
                c.executemany("DELETE FROM quarantine_payloads WHERE id = ?", [r[:1] for r in rows])
                ledger.append(c, [*map(_expiry, self._open(c, Opener(ledger.vault), rows))])
            ledger.checkpoints.advance()
            expired += len(rows)

    def discard(self, c: Connection, keys: Collection[int]) -> int:
        """Remove the items that are sealed with `keys`, and return their number."""
        return sum(
            c.execute(f"DELETE FROM quarantine WHERE key IN ({marks(part)})", part).rowcount
            for part in portions(keys)
        )

    def rename(self, c: Connection, principal: str, to: str) -> None:
        c.execute("UPDATE quarantine SET principal = ? WHERE principal = ?", [to, principal])

    def _sighting(self, held: Held, payload: Payload) -> bytes:
        # Only the fields that matched: a score or a time of last access differs at each read.
        matched = {payload.fields[m.field].text for m in payload.matches if m.field is not None}
        where = held.tenant, held.backend, sorted(held.subjects), held.item_id
        return self._ledger.hashes.sign("sighting", where, held.fingerprint, sorted(matched))

    def _usage(self, c: Connection) -> tuple[int, int]:
        [(count, size)] = c.execute(
            "SELECT count(*), sum(size) FROM quarantine WHERE state IN (?, ?)",
            [State.PENDING.value, State.RELEASING.value],
        ).fetchall()
        return count, int(size or 0)

    def _fits(self, count: int, size: int) -> bool:
        return count <= self._limits.max_items and size <= self._limits.max_megabytes * 1e6

    def _open(self, c: Connection, opener: Opener, rows: Sequence[Row]) -> list[Held]:
        opener.load(c, [row[-2] for row in rows])
        items = []
        for id, state, changed, principal, key, summary in rows:
            if plain := opener.open(key, summary):
                held = msgspec.msgpack.decode(plain, type=Held)
                held.state, held.changed, held.principal = State(state), changed, principal
                # A reviewer must never be shown one item and release another.
                if held.id == id:
                    items.append(held)
        return items


def _expiry(held: Held) -> Decision:
    return admin_decision(
        "expire",
        "memsieve",
        f"held item {held.id} was not reviewed in time",
        tenant=held.tenant,
        backend=held.backend,
        subjects=held.subjects,
        items=[held.as_item()],
    )

"""A keyed hash chain: the rows that one writer at a time appends to one table.

A row's position is its chain's number times `SPAN`, plus its own number in the chain. Its link is
the keyed hash of the link before it and of its content. A chain that was closed cleanly is taken
up by the next writer, so that restarts and commands do not multiply chains.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from memsieve.proxy.audit.hashing import Hashes, digest
from memsieve.proxy.audit.rows import Draft
from memsieve.proxy.audit.schema import CONTENT, SANCTIONS
from memsieve.proxy.db import Connection, Row

SPAN = 10**12


class Head(NamedTuple):
    position: int
    link: bytes


@dataclass(frozen=True, slots=True)
class Chain:
    number: int
    name: str
    """Random, in the log. A database that was rolled back would give out the same number again."""
    log: str
    floor: Head
    """What precedes its first row: where it began, or the last row that retention pruned."""
    floor_signature: bytes

    @classmethod
    def all(cls, c: Connection, where: str = "", params: Sequence[object] = ()) -> list[Self]:
        rows = c.execute(
            "SELECT number, name, log, floor, floor_link, floor_signature"
            f" FROM audit_chains {where} ORDER BY number",
            params,
        )
        return [
            cls(number, name, log, Head(number * SPAN + floor, link), signature)
            for number, name, log, floor, link, signature in rows.fetchall()
            # The name of the table goes into SQL, and this row is not yet known to be genuine.
            if log in CONTENT
        ]

    @classmethod
    def of_the_log(cls, c: Connection) -> list[Self]:
        return cls.all(c, "WHERE log <> ?", [SANCTIONS])

    @classmethod
    def named(cls, c: Connection, name: str) -> Self | None:
        return next(iter(cls.all(c, "WHERE name = ?", [name])), None)

    @classmethod
    def claim(cls, c: Connection, log: str, hashes: Hashes) -> Tip:
        """Take an idle chain, or begin one."""
        for chain in cls.all(c, "WHERE log = ? AND idle = 1", [log]):
            take = "UPDATE audit_chains SET idle = 0 WHERE number = ? AND idle = 1"
            if c.execute(take, [chain.number]).rowcount:
                return Tip(chain, chain.head(c), hashes)
        chain = cls.begin(c, log, secrets.token_hex(8), hashes)
        return Tip(chain, chain.floor, hashes)

    @classmethod
    def begin(cls, c: Connection, log: str, name: str, hashes: Hashes) -> Self:
        link = hashes.sign("genesis", name)
        number = c.value(
            "INSERT INTO audit_chains (name, log, idle, floor, floor_link, floor_signature)"
            " VALUES (?, ?, 0, 0, ?, ?) RETURNING number",
            [name, log, link, b""],
        )
        chain = cls(number, name, log, Head(number * SPAN, link), b"")
        chain.set_floor(c, chain.floor, hashes)
        return chain

    @property
    def start(self) -> int:
        return self.number * SPAN

    @property
    def end(self) -> int:
        """The first position beyond this chain."""
        return (self.number + 1) * SPAN

    def head(self, c: Connection) -> Head:
        last = c.execute(
            f"SELECT position, link FROM {self.log} WHERE position > ? AND position < ?"
            " ORDER BY position DESC LIMIT 1",
            [self.start, self.end],
        ).fetchall()
        return Head(*last[0]) if last else self.floor

    def holds(self, c: Connection, head: Head) -> bool:
        """Whether `head` is, or before pruning was, part of this chain."""
        if head.position <= self.floor.position:
            return head.position < self.floor.position or head == self.floor
        link = c.value(f"SELECT link FROM {self.log} WHERE position = ?", [head.position])
        return bool(link == head.link)

    def rows(self, c: Connection, after: int, limit: int) -> list[Row]:
        """The rows that follow the position `after`."""
        where = "position > ? AND position < ? ORDER BY position LIMIT ?"
        return select(c, self.log, where, [after, self.end, limit])

    def set_floor(self, c: Connection, floor: Head, hashes: Hashes) -> None:
        c.execute(
            "UPDATE audit_chains SET floor = ?, floor_link = ?, floor_signature = ?"
            " WHERE number = ?",
            [floor.position % SPAN, floor.link, self.sign_floor(floor, hashes), self.number],
        )

    def has_its_floor(self, hashes: Hashes) -> bool:
        return self.floor_signature == self.sign_floor(self.floor, hashes)

    def sign_floor(self, floor: Head, hashes: Hashes) -> bytes:
        return hashes.sign("floor", self.name, self.log, floor)


@dataclass(slots=True)
class Tip:
    """A chain in the hands of its one writer."""

    chain: Chain
    head: Head
    """The last row known to be committed. The writer moves it."""
    hashes: Hashes

    def extend(self, c: Connection, drafts: Sequence[Draft]) -> Head:
        """Insert rows, and return what the head will be once they are committed."""
        position, link = self.head
        next_link = self.hashes.link
        rows = []
        for draft in drafts:
            position += 1
            link = next_link(link, draft.digest)
            rows.append((position, link, *draft.content))
        c.insert(f"{self.chain.log} (position, link, {CONTENT[self.chain.log]})", rows)
        return Head(position, link)

    def release(self, c: Connection) -> None:
        c.execute("UPDATE audit_chains SET idle = 1 WHERE name = ?", [self.chain.name])


def select(c: Connection, log: str, where: str, params: Sequence[object]) -> list[Row]:
    """Whole rows: position, link, amendment, and then the content."""
    sql = f"SELECT position, link, amended, {CONTENT[log]} FROM {log} WHERE {where}"
    return c.execute(sql, params).fetchall()


def amendment(hashes: Hashes, previous: bytes, link: bytes, content: Row) -> bytes:
    """Vouches for a row that erasure rewrote. Its link stays, since the next row hangs on it."""
    return hashes.sign("amendment", previous, link, digest(content))


def genuine(hashes: Hashes, previous: bytes, row: Row) -> bool:
    """Whether a whole row is what was written after the link `previous`."""
    if row[2] is None:
        return bool(hashes.link(previous, digest(row[3:])) == row[1])
    return bool(amendment(hashes, previous, row[1], row[3:]) == row[2])

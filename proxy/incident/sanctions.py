"""Frozen principals, revoked memories and released texts.

The database is the truth. Each process keeps a snapshot, which it brings up to date before it
answers whenever there has been a notice. Rows name their targets by keyed hashes, so a sanction
still holds after its subject is erased, though it can no longer be described.
"""

import threading
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from memsieve.proxy.audit.chain import Head
from memsieve.proxy.audit.hashing import pack
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.notices import current_version, next_version
from memsieve.proxy.audit.records import Decision
from memsieve.proxy.audit.vault import Key, Opener
from memsieve.proxy.db import DatabaseError
from memsieve.proxy.incident import sanction_chain

_LIFT = "lift"
"""The kind of a row that ends the one whose position is its term.

In place of owners it has that row's kind and term."""
_STANDING = (
    f"NOT EXISTS (SELECT 1 FROM sanctions l WHERE l.kind = '{_LIFT}' AND l.term = s.position)"
)
_MOST_NAMES_CACHED = 10_000


class Measure(StrEnum):
    FREEZE = "freeze"
    REVOKE = "revoke"
    RELEASE = "release"


class Target(Struct, frozen=True, kw_only=True):
    """What to revoke of these subjects': whatever has an id, a text under any id, or, given both,
    that text under that id."""

    tenant: str = "default"
    backend: str = ""
    id: str | None = None
    fingerprint: str | None = None
    subjects: tuple[str, ...] = ()


class Sanction(Struct):
    """The measures of one act, which are lifted together."""

    act: str
    """The id of the decision that imposed it, which has the reviewer and the reason."""
    measure: Measure
    targets: list[Target | str]
    """Memories, or a principal's name; less what was erased, and never a released text."""


_Circle = tuple[str, tuple[str, ...]]
"""A tenant and some of its subjects."""
_Entry = tuple[int, Sequence[int], _Circle, Target | str | None]
"""A term, the terms of its owners, whose key seals its description, and the description."""
_Owners = dict[int, dict[int, frozenset[int]]]
"""For each term, the owners that each standing row names."""


class Sanctions:
    """Questions cost a memory read while nothing has changed. Changes block on the database."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._term = ledger.hashes.term
        self._attested = sanction_chain.attested(ledger)
        self._head: Head | None = None
        ledger.notices.watch()
        self._stamp = ledger.notices.stamp
        self._seen: int | None = None
        self._version = 0
        self._updating = threading.Lock()
        self._frozen: _Owners = {}
        self._revoked: _Owners = {}
        self._released: _Owners = {}
        self._frozen_names: dict[str, bool] = {}
        self._update()

    @property
    def version(self) -> int:
        """Changes with every sanction and every erasure, so a cache can be keyed on it."""
        if self._stamp[0] != self._seen:
            self._update()
        return self._version

    def frozen(self, principal: str) -> bool:
        if self._stamp[0] != self._seen:
            self._update()
        names = self._frozen_names
        if (answer := names.get(principal)) is None:
            if len(names) >= _MOST_NAMES_CACHED:
                names.clear()
            answer = names[principal] = self._term("frozen", principal) in self._frozen
        return answer

    def revoked(
        self,
        tenant: str,
        backend: str,
        id: str | None,
        fingerprint: str | None,
        subjects: Collection[str],
    ) -> bool:
        if self._stamp[0] != self._seen:
            self._update()
        if not self._revoked:
            return False
        for version in {"", fingerprint or ""} if id else ():
            if rows := self._revoked.get(self._term("id", tenant, backend, id or "", version)):
                # Two collections may each have this id. Where a route names no owner, it is enough.
                present = set(self._owners(tenant, backend, subjects))
                if not subjects or any(not owners or owners & present for owners in rows.values()):
                    return True
        if fingerprint is None or not (rows := self._revoked.get(_text_term(fingerprint))):
            return False
        # All of them, not any: two users of one agent may each have said the same thing.
        present = set(self._owners(tenant, backend, subjects))
        return any(owners <= present for owners in rows.values())

    def released(self, tenant: str, subjects: Iterable[str], text: str) -> bool:
        """Whether a reviewer passed exactly this text, for these subjects."""
        if self._stamp[0] != self._seen:
            self._update()
        if not self._released or not (rows := self._released.get(self._term("text", text))):
            return False
        # A backend may return an item with more or fewer subjects than it was written with.
        present = set(self._owners(tenant, "", subjects))
        return any(owners <= present or present <= owners for owners in rows.values())

    def released_to_anyone(self, text: str) -> bool:
        """For a second look at a text that has passed `released`, and lost its subjects since."""
        if self._stamp[0] != self._seen:
            self._update()
        return self._term("text", text) in self._released

    def freeze(self, principal: str, act: Decision) -> None:
        """Like every change, it is committed with its `act`, and `lift(act.id)` undoes it."""
        entry = (
            self._term("frozen", principal),
            (),
            ("", (principal_subject(principal),)),
            principal,
        )
        self._impose(Measure.FREEZE, act, [entry])

    def revoke(self, targets: Iterable[Target], act: Decision) -> None:
        entries: list[_Entry] = []
        for t in targets:
            circle, owners = (t.tenant, t.subjects), self._owners(t.tenant, t.backend, t.subjects)
            if t.id is not None:
                term = self._term("id", t.tenant, t.backend, t.id, t.fingerprint or "")
                entries.append((term, owners if t.subjects else (), circle, t))
            elif t.fingerprint is not None:
                entries.append((_text_term(t.fingerprint), owners, circle, t))
            else:
                raise ValueError("a target needs an id or a fingerprint")
        self._impose(Measure.REVOKE, act, entries)

    def release(self, subjects: tuple[str, ...], texts: Iterable[str], act: Decision) -> None:
        """Let these exact texts pass from now on, within the tenant of `act`."""
        owners = self._owners(act.tenant, "", subjects)
        circle = act.tenant, subjects
        entries = [(self._term("text", text), owners, circle, None) for text in set(texts)]
        self._impose(Measure.RELEASE, act, entries)

    def lift(self, imposed_by: str, act: Decision) -> bool:
        """Undo one act. What another act also covers stays. False if nothing was in force."""
        return self._lift("act = ?", imposed_by, act)

    def unfreeze(self, principal: str, act: Decision) -> bool:
        return self._lift("kind = 'freeze' AND term = ?", self._term("frozen", principal), act)

    def in_force(self, measure: Measure) -> list[Sanction]:
        """Newest first."""
        opener = Opener(self._ledger.vault)
        with self._ledger.db.read() as c:
            rows = c.execute(
                f"SELECT act, key, target FROM sanctions s WHERE kind = ? AND {_STANDING}"
                " ORDER BY act DESC, position",
                [measure.value],
            ).fetchall()
            opener.load(c, {key for _, key, _ in rows})
        acts: dict[str, dict[Target | str, None]] = {}
        for act, key, box in rows:
            targets = acts.setdefault(act, {})
            if (plain := opener.open(key, box)) and (target := _decode_target(plain)):
                targets[target] = None
        return [Sanction(act, measure, list(targets)) for act, targets in acts.items()]

    def _owners(self, tenant: str, backend: str, subjects: Iterable[str]) -> list[int]:
        # With no subjects, the empty one: an ownerless text stands for nobody else's.
        return [self._term("holder", tenant, backend, s) for s in [*subjects] or [""]]

    def _impose(self, measure: Measure, act: Decision, entries: Sequence[_Entry]) -> None:
        vault = self._ledger.vault
        keys: dict[_Circle, Key] = {}
        rows = []
        for term, owners, circle, target in entries:
            if (key := keys.get(circle)) is None:
                key = keys[circle] = vault.new_key(*circle, lasting=True)
            rows.append((act.id, measure.value, term, pack(owners), key.id, key.seal(pack(target))))
        self._update()
        with self._ledger.db.write() as c:
            next_version(c)
            vault.store(c, keys.values())
            sanction_chain.append(self._ledger, c, rows)
            self._ledger.append(c, [act])
        self._publish()

    def _lift(self, condition: str, value: object, act: Decision) -> bool:
        self._update()
        with self._ledger.db.write() as c:
            next_version(c)
            sql = f"SELECT position, kind, term FROM sanctions s WHERE {condition} AND {_STANDING}"
            lifts = [
                (act.id, _LIFT, position, pack((kind, term)), 0, b"")
                for position, kind, term in c.execute(sql, [value]).fetchall()
                if kind != _LIFT
            ]
            if lifts:
                sanction_chain.append(self._ledger, c, lifts)
                self._ledger.append(c, [act])
        self._publish()
        return bool(lifts)

    def _publish(self) -> None:
        self._ledger.notices.announce()
        self._ledger.checkpoints.advance()

    def _update(self) -> None:
        """Raises if the rows have been tampered with, and so does every question after it."""
        with self._updating:
            # Taken first, so that a notice given during the read is not mistaken for an old one.
            stamp = self._stamp[0]
            try:
                with self._ledger.db.read() as c:
                    version = current_version(c)
                    known = self._head or self._attested
                    rows = [*sanction_chain.rows_after(self._ledger, c, self._head, known)]
            except DatabaseError:
                self._seen = None
                raise
            for position, link, _, _, kind, term, owners, _, _ in rows:
                self._apply(position, kind, term, msgspec.msgpack.decode(owners))
                self._head = Head(position, link)
            self._frozen_names = {}
            self._version, self._seen = version, stamp

    def _apply(self, position: int, kind: str, term: int, owners: Any) -> None:
        """A term's rows are replaced, never changed in place: another thread may be reading."""
        snapshot = {"freeze": self._frozen, "revoke": self._revoked, "release": self._released}
        if kind != _LIFT:
            snapshot[kind][term] = snapshot[kind].get(term, {}) | {position: frozenset(owners)}
            return
        lifted, (kind, term) = term, owners
        if others := {n: o for n, o in snapshot[kind].get(term, {}).items() if n != lifted}:
            snapshot[kind][term] = others
        else:
            snapshot[kind].pop(term, None)


_decode_target = msgspec.msgpack.Decoder(Target | str | None).decode


def _text_term(fingerprint: str) -> int:
    """A fingerprint is a keyed hash already."""
    return int(fingerprint[:15], 16)


def principal_subject(name: str) -> str:
    """Stands for a principal, under the tenant "", in case it is named after someone erased."""
    return f"principal:{name}"

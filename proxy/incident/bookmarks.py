"""What long tasks keep in the database: how far a sweep has got, and when the next is due."""

import os
import time
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.db import Step

_STEPS: list[Step] = [
    [
        "CREATE TABLE incident_bookmarks (name TEXT PRIMARY KEY, sealed BYTEA NOT NULL)",
        "CREATE TABLE incident_turns (name TEXT PRIMARY KEY, taken BIGINT NOT NULL)",
    ]
]
_NONCE = 12


class Bookmarks:
    """Blocking. A bookmark is sealed, since a cursor or an id may name a subject."""

    def __init__(self, ledger: Ledger) -> None:
        self._db = ledger.db
        self._cipher = AESGCM(ledger.keyring.derive("bookmarks"))
        self._db.migrate("incident bookmarks", _STEPS)

    def load(self, name: str) -> bytes | None:
        with self._db.read() as c:
            box = c.value("SELECT sealed FROM incident_bookmarks WHERE name = ?", [name])
        with suppress(InvalidTag):
            return self._cipher.decrypt(box[:_NONCE], box[_NONCE:], name.encode()) if box else None
        return None

    def save(self, name: str, content: bytes) -> None:
        nonce = os.urandom(_NONCE)
        row = name, nonce + self._cipher.encrypt(nonce, content, name.encode())
        with self._db.write() as c:
            replace = "ON CONFLICT (name) DO UPDATE SET sealed = excluded.sealed"
            c.insert("incident_bookmarks", [row], replace)

    def drop(self, name: str) -> None:
        with self._db.write() as c:
            c.execute("DELETE FROM incident_bookmarks WHERE name = ?", [name])

    def drop_all(self) -> None:
        with self._db.write() as c:
            c.execute("DELETE FROM incident_bookmarks")

    def take_turn(self, name: str, seconds: float) -> bool:
        """True for one of all the workers that ask, once in so many seconds."""
        now = time.time_ns() // 1_000_000
        with self._db.write() as c:
            c.insert("incident_turns", [(name, 0)], "ON CONFLICT (name) DO NOTHING")
            sql = "UPDATE incident_turns SET taken = ? WHERE name = ? AND taken <= ?"
            return bool(c.execute(sql, [now, name, now - int(seconds * 1000)]).rowcount)

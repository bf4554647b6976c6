"""Keys that belong to subjects. Destroying a person's keys erases what was sealed with them.

Each writer makes its own key for each set of subjects, so no writer waits for another or reads
the database to seal a row. A key is overwritten where it lies, in a table that is only appended
to. SQLite never moves such a row, so no stale copy survives, and erasure needs no VACUUM.
"""

import hmac
import os
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from memsieve.proxy.audit.hashing import Hashes
from memsieve.proxy.db import Connection, marks, portions

KEY_LIFETIME = 86_400
"""Seconds for which a writer may go on using a key for the log."""

_NONCE = 12
_SEED = 16
_DESTROYED = bytes(_SEED)
_MOST_KEYS_CACHED = 20_000
# Deleting a row makes SQLite shuffle its neighbours, so rows this near a live key stay.
_SAFE_DISTANCE = 1_000


@dataclass(slots=True, eq=False)
class Key:
    id: int
    secret: bytes
    cipher: AESGCM
    subjects: Sequence[int]
    made: int | None
    """None for a key that retention of the log must leave alone."""
    stored: bool = False
    uses: Iterator[int] = field(default_factory=count)

    def seal(self, plain: bytes) -> bytes:
        """Only this object ever counts with its key, and a random nonce costs a system call."""
        return _seal(self.cipher, next(self.uses).to_bytes(_NONCE), plain)


class Vault:
    def __init__(self, hashes: Hashes) -> None:
        self._hashes = hashes

    def new_key(self, tenant: str, subjects: Iterable[str], *, lasting: bool = False) -> Key:
        """A key that is destroyed when any of `subjects` is forgotten."""
        random = os.urandom(8 + _SEED)
        id = int.from_bytes(random[:8], signed=True)
        secret = self._signed(id, random[8:])
        terms = [self._hashes.term("owner", tenant, subject) for subject in subjects]
        return Key(id, secret, self.cipher(secret), terms, None if lasting else int(time.time()))

    def store(self, c: Connection, keys: Collection[Key]) -> None:
        again = "ON CONFLICT DO NOTHING"
        c.insert("audit_keys (id, made, secret)", [(k.id, k.made, k.secret) for k in keys], again)
        owners = [(subject, key.id) for key in keys for subject in key.subjects]
        c.insert("audit_key_subjects (subject, key)", owners, again)

    def keys_of(self, c: Connection, tenant: str, subject: str) -> list[int]:
        owner = self._hashes.term("owner", tenant, subject)
        rows = c.execute("SELECT key FROM audit_key_subjects WHERE subject = ?", [owner])
        return [key for (key,) in rows]

    def destroy(self, c: Connection, ids: Iterable[int]) -> None:
        """Leave a signed tombstone, so that verification can tell erasure from tampering."""
        tombstones = [(self._signed(id, _DESTROYED), id) for id in ids]
        c.executemany("UPDATE audit_keys SET secret = ? WHERE id = ?", tombstones)

    def disown(self, c: Connection, tenant: str, subject: str, keys: Sequence[int]) -> None:
        owner = self._hashes.term("owner", tenant, subject)
        owned = [(owner, key) for key in keys]
        c.executemany("DELETE FROM audit_key_subjects WHERE subject = ? AND key = ?", owned)

    def prune(self, c: Connection, oldest_row: float) -> None:
        """Drop the log's keys that no row from the time `oldest_row` on can have used."""
        cutoff = int(oldest_row) - 2 * KEY_LIFETIME
        live = f"substr(secret, 1, {_SEED}) <> ?"
        stale = c.execute(
            f"SELECT id FROM audit_keys WHERE made < ? AND {live}", [cutoff, _DESTROYED]
        ).fetchall()
        if not stale:
            return
        self.destroy(c, [id for (id,) in stale])
        first = c.value(
            f"SELECT min(number) FROM audit_keys WHERE made >= ? OR {live}", [cutoff, _DESTROYED]
        )
        c.execute("DELETE FROM audit_keys WHERE number < ?", [(first or 0) - _SAFE_DISTANCE])
        c.execute(
            "DELETE FROM audit_key_subjects"
            " WHERE NOT EXISTS (SELECT 1 FROM audit_keys WHERE id = audit_key_subjects.key)"
        )

    def secrets(self, c: Connection, ids: Iterable[int]) -> dict[int, bytes]:
        """The stored keys among `ids`, tombstones too, less any that were tampered with."""
        found = {}
        for part in portions(ids):
            rows = c.execute(f"SELECT id, secret FROM audit_keys WHERE id IN ({marks(part)})", part)
            for id, secret in rows.fetchall():
                if isinstance(secret, bytes) and self._signed(id, secret[:_SEED]) == secret:
                    found[id] = secret
        return found

    def cipher(self, secret: bytes) -> AESGCM:
        return AESGCM(hmac.digest(self._hashes.sealing_key, secret, "sha256"))

    def _signed(self, id: int, seed: bytes) -> bytes:
        return seed + self._hashes.sign("key", id, seed)


class Opener:
    """Opens what was sealed. It remembers keys, so it serves one query and is then dropped."""

    def __init__(self, vault: Vault, without: Iterable[int] = ()) -> None:
        self._vault = vault
        self._without = dict.fromkeys(without)
        self._ciphers: dict[int, AESGCM | None] = dict(self._without)

    def load(self, c: Connection, ids: Collection[int]) -> None:
        if len(self._ciphers) > _MOST_KEYS_CACHED + len(self._without):
            self._ciphers = dict(self._without)
        missing = [id for id in ids if id not in self._ciphers]
        self._ciphers.update(dict.fromkeys(missing))
        for id, secret in self._vault.secrets(c, missing).items():
            if not secret.startswith(_DESTROYED):
                self._ciphers[id] = self._vault.cipher(secret)

    def open(self, key: int, box: bytes) -> bytes | None:
        """The content, or None once it is erased. The key must have been loaded."""
        if (cipher := self._ciphers[key]) is None:
            return None
        try:
            return cipher.decrypt(box[:_NONCE], box[_NONCE:], None)
        except InvalidTag, ValueError:
            return None

    def reseal(self, key: int, box: bytes) -> bytes:
        """The same content in other bytes, or no bytes if it is erased."""
        cipher, plain = self._ciphers[key], self.open(key, box)
        return b"" if cipher is None or plain is None else _seal(cipher, os.urandom(_NONCE), plain)


def _seal(cipher: AESGCM, nonce: bytes, plain: bytes) -> bytes:
    return nonce + cipher.encrypt(nonce, plain, None)

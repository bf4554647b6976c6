"""Sign-ins. They are kept in the log's database, which workers and replicas share."""

import hmac
import secrets
import time
from collections.abc import Iterable
from typing import NamedTuple

from memsieve.proxy.admin.tokens import Holder
from memsieve.proxy.db import Database, Step
from memsieve.proxy.host.keyring import Keyring

_STEPS: list[Step] = [
    ["CREATE TABLE console_sessions (id TEXT PRIMARY KEY, ends BIGINT NOT NULL)"],
]


class Session(NamedTuple):
    holder: Holder
    csrf: str


class Sessions:
    """Blocking. A cookie names its token by a keyed hash, and its row is a keyed hash of it.

    So a session ends with its token and follows its role, and the database can neither reveal a
    cookie nor vouch for a new one.
    """

    def __init__(self, db: Database, keyring: Keyring) -> None:
        self._db = db
        self._key = keyring.derive("console sessions")
        # A browser shares cookies among a host's ports, and so among its installations.
        self.cookie_name = f"memsieve-{self._sign('name', '')[:8]}"
        db.migrate("console", _STEPS)

    def begin(self, holder: Holder, hours: float) -> str:
        """The new session's cookie."""
        cookie = f"{self._sign('token', holder.digest)}.{secrets.token_urlsafe(32)}"
        now = int(time.time())
        with self._db.write() as c:
            c.execute("DELETE FROM console_sessions WHERE ends <= ?", [now])
            c.insert("console_sessions", [(self._sign("row", cookie), now + int(hours * 3600))])
        return cookie

    def find(self, cookie: str, holders: Iterable[Holder]) -> Session | None:
        mark = cookie.partition(".")[0]
        holder = next((h for h in holders if same(self._sign("token", h.digest), mark)), None)
        if holder is None:
            return None
        with self._db.read() as c:
            ends = c.value(
                "SELECT ends FROM console_sessions WHERE id = ?", [self._sign("row", cookie)]
            )
        return Session(holder, self._sign("csrf", cookie)) if (ends or 0) > time.time() else None

    def end(self, cookie: str) -> None:
        with self._db.write() as c:
            c.execute("DELETE FROM console_sessions WHERE id = ?", [self._sign("row", cookie)])

    def _sign(self, purpose: str, text: str) -> str:
        return hmac.digest(self._key, f"{purpose} {text}".encode(errors="replace"), "sha256").hex()


def same(ours: str, theirs: str) -> bool:
    return hmac.compare_digest(ours.encode(), theirs.encode(errors="replace"))

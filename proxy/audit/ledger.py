"""An installation's audit data: the database, its keys, and the files beside it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

from memsieve.proxy.audit import schema
from memsieve.proxy.audit.chain import Chain
from memsieve.proxy.audit.checkpoints import Checkpoints
from memsieve.proxy.audit.hashing import Hashes
from memsieve.proxy.audit.notices import Notices
from memsieve.proxy.audit.records import Decision
from memsieve.proxy.audit.rows import Sealer
from memsieve.proxy.audit.settings import AuditSettings
from memsieve.proxy.audit.vault import Vault
from memsieve.proxy.db import Connection, Database, open_database
from memsieve.proxy.host.files import private_folder
from memsieve.proxy.host.keyring import FILE_NAME, VARIABLE, Keyring
from memsieve.rules.errors import UserError

LOG_FILE = "audit.db"
INDEX_FILE = "audit-index.db"


class Ledger:
    """Blocking and shared by threads. It works whether or not a server is running."""

    def __init__(self, data_dir: Path, settings: AuditSettings, keyring: Keyring) -> None:
        self.data_dir = private_folder(data_dir)
        self.settings = settings
        self.keyring = keyring
        self.hashes = Hashes(keyring)
        self.fingerprint = self.hashes.fingerprint
        self.vault = Vault(self.hashes)
        with ExitStack() as opened:
            self.db = opened.enter_context(open_database(settings.database or data_dir / LOG_FILE))
            self.db.migrate("audit", schema.STEPS)
            self._check_master_key()
            self.notices = Notices(data_dir / "notices", self.db)
            self._opened = opened.pop_all()
        folder = settings.checkpoints or data_dir / "checkpoints"
        self.checkpoints = Checkpoints(folder, self.db, self.hashes)

    @classmethod
    def existing(cls, data_dir: Path, settings: AuditSettings) -> Self:
        """For commands: a mistyped folder must not pass for an empty, valid log."""
        if not settings.database and not (data_dir / LOG_FILE).exists():
            raise UserError(f"{data_dir}: no audit log here; give the server's --data-dir")
        return cls(data_dir, settings, Keyring.load(data_dir))

    @cached_property
    def index_db(self) -> Database:
        """On SQLite a file of its own, so that indexing never holds up a decision."""
        db = self.db
        if db.dialect == "sqlite":
            db = self._opened.enter_context(open_database(self.data_dir / INDEX_FILE))
        db.migrate("audit index", schema.INDEX_STEPS)
        return db

    @contextmanager
    def acting(self, decision: Decision) -> Iterator[Connection]:
        """A transaction that logs an operator's act: the change and its row, or neither."""
        with self.db.write() as c:
            yield c
            self.append(c, [decision])
        self.checkpoints.advance()

    def append(self, c: Connection, decisions: Sequence[Decision]) -> None:
        """Log operators' acts within a transaction, on a chain that no writer is using."""
        sealer = Sealer(self.vault)
        drafts = [sealer.decision(decision) for decision in decisions]
        self.vault.store(c, {key for draft in drafts for key in draft.keys})
        chain = Chain.claim(c, schema.DECISIONS, self.hashes)
        chain.extend(c, drafts)
        chain.release(c)

    def close(self) -> None:
        self.notices.close()
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check_master_key(self) -> None:
        ours = self.hashes.sign("installation").hex()
        with self.db.write(lock="audit state") as c:
            if c.value("SELECT key_check FROM audit_state") is None:
                c.insert("audit_state", [(ours, 0)])
        require_master_key(self.db, self.hashes, self.data_dir)


def require_master_key(db: Database, hashes: Hashes, data_dir: Path) -> None:
    with db.read() as c:
        theirs = c.value("SELECT key_check FROM audit_state")
    if theirs not in (None, hashes.sign("installation").hex()):
        raise UserError(
            f"{db.name}: this log was written with another master key;"
            f" restore {data_dir / FILE_NAME} or set {VARIABLE}"
        )

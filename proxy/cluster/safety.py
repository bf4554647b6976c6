"""Refuses set-ups that would run and yet be wrong, most of all those that lose a revocation."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import unquote

from memsieve.proxy.audit.chain import Chain
from memsieve.proxy.audit.ledger import LOG_FILE, Ledger
from memsieve.proxy.config import VARIABLES, Config
from memsieve.proxy.db import Database, Step, open_database
from memsieve.proxy.host import keyring
from memsieve.proxy.host.files import locked, write_durably
from memsieve.rules.errors import ConfigError, UserError

_STEPS: list[Step] = [["CREATE TABLE cluster_parts (part TEXT PRIMARY KEY, place TEXT NOT NULL)"]]
_SHARED = "postgresql"
_MARK = "on-postgresql"


@contextmanager
def using(data_dir: Path, *, alone: bool = False) -> Iterator[None]:
    """Any number of processes may use a data folder, but none while it is being moved."""
    with ExitStack() as held:
        try:
            held.enter_context(locked(data_dir / "in-use", shared=not alone, wait=False))
        except BlockingIOError:
            cause = "in use; stop memsieve first" if alone else "being moved; wait for `migrate`"
            raise UserError(f"{data_dir} is {cause}") from None
        except OSError as error:
            raise UserError(f"{data_dir}: {error.strerror}; check the data folder") from None
        yield


def require_ready(config: Config) -> None:
    """What can be told before any database is opened, or any key made."""
    folder = config.data_dir
    if not config.audit.database and os.access(folder / _MARK, os.F_OK):
        raise ConfigError(
            f"the log of {folder} is in PostgreSQL; set database or {VARIABLES['database']},"
            f" or delete {folder / _MARK} to start afresh"
        )
    if config.redis and not config.audit.database:
        raise ConfigError(
            "redis joins replicas, but each would keep a log and revocations of its own;"
            " set database too, or remove redis, which workers do not need"
        )
    if config.database and not (
        keyring.VARIABLE in os.environ or (folder / keyring.FILE_NAME).exists()
    ):
        raise ConfigError(
            "a shared database needs one master key for all replicas, which outlives them; set"
            f" {keyring.VARIABLE} to the installation's, or for a new one to what"
            " `openssl rand -hex 32` prints"
        )
    log, stores = left_behind(config)
    if found := log or next(iter(stores.values()), None):
        raise ConfigError(
            f"{found} would be ignored now that a database is set, with all that it holds;"
            " run `memsieve migrate`, or give another data folder to start afresh"
        )


def left_behind(config: Config) -> tuple[Path | None, dict[str, Path]]:
    """The embedded log, and each tenant's embedded store, where the config names PostgreSQL."""
    log, store, stores = config.data_dir / LOG_FILE, config.store, {}
    if store.database or store.tenant_databases:
        from memsieve.proxy.store.tenants import FOLDER

        for file in sorted((config.data_dir / FOLDER).glob("*.db")):
            if store.database or unquote(file.stem) in store.tenant_databases:
                stores[unquote(file.stem)] = file
    return log if config.audit.database and log.exists() else None, stores


def require_one_installation(config: Config, ledger: Ledger) -> None:
    """That this replica's files and databases belong together, and with the other replicas'."""
    parts = {"log": config.audit.database}
    if any(backend.url is None for backend in config.backends):
        parts["store"] = config.store.database
    if not any(parts.values()):
        return
    places = {part: _SHARED if url else _folder_id(config.data_dir) for part, url in parts.items()}
    if config.audit.database:
        _require_own_checkpoint(ledger)
        _require_same_places(ledger.db, places)
        mark_log_as_shared(config.data_dir)
    if (url := parts.get("store")) and url != config.audit.database:
        with open_database(url) as db:
            _require_same_places(db, places)


def mark_log_as_shared(data_dir: Path) -> None:
    """A start that lacks the URL would otherwise begin a new log, in which nothing is revoked."""
    if not (data_dir / _MARK).exists():
        write_durably(data_dir / _MARK, b"")


def _require_own_checkpoint(ledger: Ledger) -> None:
    """A mistyped or emptied database would otherwise pass for one in which nothing is revoked."""
    if not (checkpoint := ledger.checkpoints.read()) or not checkpoint.heads:
        return
    with ledger.db.read() as c:
        if not any(chain.name in checkpoint.heads for chain in Chain.all(c)):
            raise ConfigError(
                f"{ledger.db.name} holds nothing of the log that {ledger.checkpoints.path} attests;"
                " check the URL or restore the database, or move that file away to start afresh"
            )


def _require_same_places(db: Database, places: dict[str, str]) -> None:
    db.migrate("parts", _STEPS)
    with db.write(lock="cluster parts") as c:
        for part, place in places.items():
            known = c.value("SELECT place FROM cluster_parts WHERE part = ?", [part])
            if place != _SHARED and known not in (None, place):
                raise ConfigError(
                    f"{db.name} is shared with a replica whose {part} is not this data folder's;"
                    f" set the top-level database on all of them, so that they have one {part}"
                )
            again = "ON CONFLICT (part) DO UPDATE SET place = excluded.place"
            c.insert("cluster_parts", [(part, place)], again)


def _folder_id(data_dir: Path) -> str:
    file = data_dir / "folder-id"
    if not file.exists():
        write_durably(file, secrets.token_hex(8).encode(), replace=False)
    return file.read_text()

"""Moves an embedded installation into PostgreSQL.

Rows are copied as they are, so every hash chain, seal, checkpoint and anchor still holds. The files
are put aside only when all are copied, and a run that was cut short is finished by the next.
"""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

from memsieve.proxy.audit.ledger import INDEX_FILE, Ledger
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.cluster import safety
from memsieve.proxy.cluster.copying import copy
from memsieve.proxy.config import VARIABLES, Config
from memsieve.proxy.host.files import private_folder
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.incident.quarantine import Quarantine
from memsieve.proxy.store import integrity
from memsieve.proxy.store.tenants import Tenant, Tenants
from memsieve.rules.errors import UserError

KEPT_FOLDER = "before-postgresql"


class Moved(NamedTuple):
    part: str
    rows: int
    problems: list[str]
    """Signs of tampering that it had before the move, and still has."""


async def move(config: Config) -> AsyncIterator[Moved]:
    """Yields nothing if an earlier run has moved everything."""
    folder = config.data_dir
    if not (config.audit.database or config.store.database or config.store.tenant_databases):
        raise UserError(f"no database to move to; set database, or {VARIABLES['database']}")
    log, stores = safety.left_behind(config)
    if not log and not stores:
        if (folder / KEPT_FOLDER).is_dir():
            return
        raise UserError(f"{folder}: no embedded log or store here; give the server's --data-dir")
    with safety.using(folder, alone=True):
        keyring = Keyring.load(folder)
        if log:
            yield await asyncio.to_thread(_move_log, config, keyring)
        if stores:
            embedded = config.store.model_copy(update={"database": None, "tenant_databases": {}})
            async with (
                Tenants(folder, embedded, keyring) as old,
                Tenants(folder, config.store, keyring) as new,
            ):
                for name in stores:
                    yield await _move_store(await old.get(name), await new.get(name))
        for file in stores.values():
            _put_aside(file, folder)
        if log:
            safety.mark_log_as_shared(folder)
            _put_aside(folder / INDEX_FILE, folder)
            _put_aside(log, folder)


def _move_log(config: Config, keyring: Keyring) -> Moved:
    embedded = config.audit.model_copy(update={"database": None})
    with (
        Ledger(config.data_dir, embedded, keyring) as old,
        Ledger(config.data_dir, config.audit, keyring) as new,
    ):
        for ledger in (old, new):  # each makes its own tables
            Quarantine(ledger)
        rows = copy(old.db, new.db, "log")
        # A run that was cut short may have put the index aside already.
        if (config.data_dir / INDEX_FILE).exists():
            rows += copy(old.index_db, new.index_db, "index of the log")
        if problems := verify(new).problems:
            _require_no_worse(problems, verify(old).problems)
    return Moved("the log, the quarantine and the sanctions", rows, problems)


async def _move_store(old: Tenant, new: Tenant) -> Moved:
    part = f"store of tenant {old.name}"
    rows = await asyncio.to_thread(copy, old.db, new.db, part, old.name)
    if problems := await _check(new):
        _require_no_worse(problems, await _check(old))
    return Moved(f"the {part}", rows, problems)


async def _check(tenant: Tenant) -> list[str]:
    return [
        f"{problem.subject}: {integrity.MEANINGS[problem.kind]}"
        async for problem in integrity.check(tenant)
    ]


def _require_no_worse(after: list[str], before: list[str]) -> None:
    if new := [problem for problem in after if problem not in before]:
        raise UserError(f"the copy does not verify, so the files stay in use: {new[0]}")


def _put_aside(file: Path, data_dir: Path) -> None:
    kept = data_dir / KEPT_FOLDER / file.relative_to(data_dir)
    private_folder(kept.parent)
    for ending in ("", "-wal", "-shm", "-lock"):
        if (side := Path(f"{file}{ending}")).exists():
            side.replace(f"{kept}{ending}")

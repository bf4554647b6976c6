"""`memsieve store`: upkeep of the built-in store. Safe beside a running server."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption, load_settings
from memsieve.proxy.cli.output import say
from memsieve.rules.errors import UserError

if TYPE_CHECKING:
    from memsieve.proxy.store.integrity import Problem
    from memsieve.proxy.store.tenants import Tenant, Tenants


app = typer.Typer(help="Maintain, check and reindex the built-in store.", no_args_is_help=True)


@app.command()
def maintain(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count, but archive nothing.")] = False,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Archive what is long invalid, long unrecalled, or over a cap."""
    from memsieve.proxy.store import maintenance, rows

    async def work(store: Tenants) -> None:
        for tenant in await store.all():
            counts = await maintenance.maintain(
                tenant, store.settings.maintenance, store.metrics, rows.now(), dry_run=dry_run
            )
            reasons = "".join(f", {count} {why}" for why, count in sorted(counts.items()))
            verb = "would archive" if dry_run else "archived"
            say(f"{tenant.name}: {verb} {counts.total()}{reasons}")

    _run(config, data_dir, work)


@app.command()
def check(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """Find rows changed outside memsieve, and wrong indexes. Exits with 1 if there are any."""

    async def work(store: Tenants) -> set[str]:
        return {problem.kind for tenant in await store.all() for problem in await _show(tenant)}

    if not (kinds := _run(config, data_dir, work)):
        print("Every seal and index holds.")
        return
    if "index" in kinds:
        print("`memsieve store reindex` rebuilds the indexes.")
    if kinds - {"index", "history"}:
        print("Restore a backup, or take the store as it stands with `memsieve store accept`.")
    raise typer.Exit(1)


@app.command()
def accept(
    yes: Annotated[bool, typer.Option("--yes", help="Do it; without this, only list.")] = False,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Delete rows with broken seals, and trust the rest again. For use after a restore too."""
    from memsieve.proxy.store import integrity

    async def work(store: Tenants) -> int:
        count = 0
        for tenant in await store.all():
            problems = await _show(tenant)
            subjects = {one.subject for one in problems if one.kind not in ("index", "history")}
            count += len(subjects)
            if yes:
                await integrity.accept(tenant, subjects, "memsieve store accept")
        return count

    count = _run(config, data_dir, work)
    if count and not yes:
        print("Nothing changed. With --yes, altered rows are deleted and the rest are accepted.")
        raise typer.Exit(1)
    print(f"Scopes accepted: {count}.")


@app.command()
def reindex(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """Rebuild the search terms and vectors that are wrong or missing."""
    from memsieve.proxy.store import integrity
    from memsieve.proxy.store.vectors import Embedder

    async def work(store: Tenants) -> None:
        embeddings = store.settings.embeddings
        embedder = Embedder(embeddings, store.metrics) if embeddings else None
        try:
            for tenant in await store.all():
                changed = await integrity.reindex(tenant, embedder)
                say(f"{tenant.name}: reindexed {changed}")
        finally:
            if embedder:
                await embedder.close()

    _run(config, data_dir, work)


async def _show(tenant: Tenant) -> list[Problem]:
    from memsieve.proxy.store import integrity

    problems = [problem async for problem in integrity.check(tenant)]
    for kind, subject, item in problems:
        where = " ".join(map(str, filter(None, (subject or "(a scope that is gone)", item))))
        say(f"{tenant.name}: {where}: {integrity.MEANINGS[kind]}")
    return problems


def _run[T](
    config: Path | None, data_dir: Path | None, work: Callable[[Tenants], Awaitable[T]]
) -> T:
    import asyncio

    from memsieve.proxy.cluster.safety import require_ready
    from memsieve.proxy.host.keyring import Keyring
    from memsieve.proxy.store.tenants import FOLDER, Tenants

    settings = load_settings(config, data_dir)
    require_ready(settings)
    folder = settings.data_dir
    if not (settings.store.database or (folder / FOLDER).is_dir()):
        raise UserError(f"{folder}: no store here; give the server's --data-dir or --config")

    async def main() -> T:
        async with Tenants(folder, settings.store, Keyring.load(folder)) as store:
            return await work(store)

    return asyncio.run(main())

"""What the commands for incidents share: their options, and a service to act on."""

import getpass
import os
from collections.abc import Awaitable, Callable
from datetime import datetime
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memsieve.proxy.cli.common import desktop_data_dir, load_settings
from memsieve.proxy.cli.output import remark
from memsieve.rules.errors import UserError

if TYPE_CHECKING:
    from memsieve.proxy.audit.ledger import Ledger
    from memsieve.proxy.config import Config
    from memsieve.proxy.gateway.settings import BackendSettings
    from memsieve.proxy.incident.acts import Operator
    from memsieve.proxy.service import Service


class Needs(Enum):
    """Each includes those before it. A command opens no more than it needs."""

    LOG = auto()
    BACKENDS = auto()
    POLICY = auto()


ReviewerOption = Annotated[
    str | None,
    typer.Option(
        envvar="MEMSIEVE_REVIEWER", metavar="NAME", help="For the log.  [default: your login]"
    ),
]
ReasonOption = Annotated[str, typer.Option(metavar="TEXT", help="For the log.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do it; otherwise only preview.")]


def subject_option() -> Any:
    def check(given: str | list[str] | None) -> str | list[str] | None:
        """A bare `alice` would match nothing, which looks like a clean record."""
        for subject in [given] if isinstance(given, str) else given or ():
            if ":" not in subject:
                raise UserError(f'--subject: "{subject}" has no type; write it like user:alice')
        return given

    return typer.Option(metavar="TYPE:ID", callback=check, help="On this subject.")


def operator(reviewer: str | None, reason: str) -> Operator:
    from memsieve.proxy.incident.acts import Operator

    try:
        name = (reviewer or "").strip() or getpass.getuser()
    except KeyError, OSError:  # a container's user may have no name
        name = f"uid-{os.getuid()}"
    return Operator(name, reason or "from the command line")


def operate[T](
    config: Path | None,
    data_dir: Path | None,
    needs: Needs,
    job: Callable[[Service], Awaitable[T]],
) -> T:
    """Run `job` on the data of a server, whether or not that is running."""
    settings = find_installation(config, data_dir, needs)
    open_ledger(settings).close()
    return run(settings, needs, job)


def find_installation(config: Path | None, data_dir: Path | None, needs: Needs) -> Config:
    from memsieve.proxy.config import load_config
    from memsieve.proxy.incident.whereabouts import ConfigLost, require_backends

    try:
        settings = load_settings(config, data_dir)
    except ConfigLost as lost:
        if needs is not Needs.LOG:
            raise
        # Neither a half-edited config nor a copy on another machine may stop a freeze or a verify.
        remark(f"Note: going on with default settings: {lost}.")
        return load_config(data_dir=data_dir)
    if not (config or data_dir or settings.data_dir.exists()) and desktop_data_dir().exists():
        remark(f"Note: `memsieve mcp` has kept data in {desktop_data_dir()}.")
    if needs is not Needs.LOG:
        require_backends(settings)
    return settings


def open_ledger(settings: Config) -> Ledger:
    from memsieve.proxy.audit.ledger import Ledger
    from memsieve.proxy.cluster.safety import require_ready

    require_ready(settings)
    return Ledger.existing(settings.data_dir, settings.audit)


def run[T](settings: Config, needs: Needs, job: Callable[[Service], Awaitable[T]]) -> T:
    import asyncio

    from memsieve.proxy.service import open_service

    async def main() -> T:
        async with open_service(_trimmed(settings, needs)) as service:
            return await job(service)

    return asyncio.run(main())


def _trimmed(settings: Config, needs: Needs) -> Config:
    """An operator needs no agent's key at hand, nor a backend's to revoke its memories."""
    keyless: dict[str, object] = {"key_env": [], "key_sha256": []}
    principals = tuple(principal.model_copy(update=keyless) for principal in settings.principals)
    return settings.model_copy(
        update={
            "principals": principals,
            "policy": settings.policy if needs is Needs.POLICY else [],
            "backends": () if needs is Needs.LOG else tuple(map(_reachable, settings.backends)),
        }
    )


def _reachable(backend: BackendSettings) -> BackendSettings:
    if not backend.key_env or os.environ.get(backend.key_env):
        return backend
    remark(f'Note: {backend.key_env} is not set, so backend "{backend.name}" gets no key.')
    return backend.model_copy(update={"key_env": None})


def parse_moment(option: str, text: str | None) -> datetime | None:
    from memsieve.proxy.audit.dates import parse_time

    try:
        return None if text is None else parse_time(text, end=option == "--until")
    except UserError as error:
        raise UserError(f"{option}: {error}") from None

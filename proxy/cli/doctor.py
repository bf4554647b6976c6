"""`memsieve doctor`."""

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption, load_settings
from memsieve.proxy.cli.output import say


def doctor(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """Check the config, keys, services and file permissions. Exits with 1 on a failure."""
    import asyncio

    from memsieve.proxy.doctor import Level, examine

    settings = load_settings(config, data_dir)

    async def failures() -> int:
        count = 0
        async for level, subject, detail in examine(settings):
            say(f"{level:8} {subject}: {detail}", flush=True)
            count += level is Level.FAILURE
        return count

    if asyncio.run(failures()):
        raise typer.Exit(1)

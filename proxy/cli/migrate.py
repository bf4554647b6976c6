"""`memsieve migrate`."""

from memsieve.proxy.cli.common import ConfigOption, DataDirOption, load_settings
from memsieve.proxy.cli.output import printable, say


def migrate(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """Move the embedded data into the configured PostgreSQL."""
    import asyncio

    from memsieve.proxy.cluster.moving import KEPT_FOLDER, move

    settings = load_settings(config, data_dir)

    async def run() -> None:
        async for part, rows, problems in move(settings):
            say(f"Copied and verified {part}: {rows:,} rows.", flush=True)
            for problem in problems:
                say(f"  Already so before the move: {problem}")

    asyncio.run(run())
    print(
        "Nothing is left to move. Erasure does not reach the old files, so delete"
        f" {printable(str(settings.data_dir / KEPT_FOLDER))} once PostgreSQL has a backup."
    )

"""The options that every command takes, and the settings that they lead to."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from memsieve.proxy.config import Config

ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", envvar="MEMSIEVE_CONFIG", metavar="FILE", help="The config file."),
]
DataDirOption = Annotated[
    Path | None,
    typer.Option(
        "--data-dir",
        envvar="MEMSIEVE_DATA_DIR",
        metavar="DIR",
        help="Where the log, keys and store are kept.  [default: ./memsieve-data]",
    ),
]


def load_settings(config: Path | None, data_dir: Path | None) -> Config:
    """How every command that is no server finds its installation."""
    from memsieve.proxy.incident.whereabouts import as_served

    return as_served(config, data_dir)

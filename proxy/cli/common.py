"""The options that every command takes, and the settings that they lead to."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memsieve.rules.errors import UserError

if TYPE_CHECKING:
    from memsieve.proxy.config import Config


def _from_home(path: Path | None) -> Path | None:
    """No shell expands the `~` in `--data-dir=~/x`, a `.env` file or a desktop client's config."""
    try:
        return path and path.expanduser()
    except RuntimeError:
        raise UserError(f"{path}: no such home folder; give the path in full") from None


def data_dir_option(default: str) -> Any:
    return typer.Option(
        "--data-dir",
        envvar="MEMSIEVE_DATA_DIR",
        metavar="DIR",
        callback=_from_home,
        help=f"Where the log, keys and store are kept.  [default: {default}]",
    )


def desktop_data_dir() -> Path:
    """For `memsieve mcp`, which a desktop client starts in a folder that may be read-only."""
    return Path(typer.get_app_dir("memsieve"))


ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        envvar="MEMSIEVE_CONFIG",
        metavar="FILE",
        callback=_from_home,
        help="The config file.",
    ),
]
DataDirOption = Annotated[Path | None, data_dir_option("./memsieve-data")]


def load_settings(config: Path | None, data_dir: Path | None) -> Config:
    """How every command that is no server finds its installation."""
    from memsieve.proxy.incident.whereabouts import as_served

    return as_served(config, data_dir)

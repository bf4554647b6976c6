"""`memsieve mcp`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memsieve.proxy.cli.common import ConfigOption, data_dir_option, desktop_data_dir
from memsieve.rules.errors import UserError

if TYPE_CHECKING:
    from memsieve.proxy.config import Config


def mcp(
    command: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="-- COMMAND", help="The stdio server to wrap; without one, the built-in store."
        ),
    ] = None,
    api: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Its tool map: a shipped name, or a file.  [default: by the server's name]",
        ),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="The log and the quarantine call it mcp-NAME."),
    ] = None,
    principal: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which of the config's principals calls.")
    ] = None,
    config: ConfigOption = None,
    data_dir: Annotated[Path | None, data_dir_option("the user's memsieve folder")] = None,
) -> None:
    """Wrap an MCP server over stdio, or serve the store as tools."""
    import uvloop

    from memsieve.proxy.config import load_config
    from memsieve.proxy.host import logs
    from memsieve.proxy.mcp import desktop

    if not command and (api or name):
        raise UserError("--api and --name are for a wrapped server; give its command after --")
    if name and not re.fullmatch(r"[\w.-]{1,40}", name):
        raise UserError("--name takes up to 40 letters, digits, dots, dashes and underscores")

    def reread() -> Config:
        settings = load_config(config, data_dir=data_dir)
        if "data_dir" in settings.model_fields_set:
            return settings
        return load_config(config, data_dir=desktop_data_dir())

    logs.configure(reread().log_level)
    options = desktop.Options(command or (), api, name, principal)
    raise typer.Exit(uvloop.run(desktop.run(reread, options)))

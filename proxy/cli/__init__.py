"""The `memsieve` command. Each module is one command or group; `common` and `output` are what
all share, and `operating` what those for incidents do.

Commands import what they need when they run, so that `--help` answers at once.
"""

import io
import sys
from typing import Annotated

import typer

from memsieve.proxy.cli import (
    audit,
    demo,
    doctor,
    erase,
    keys,
    mcp,
    migrate,
    profiles,
    quarantine,
    report,
    revoke,
    rules,
    scan,
    serve,
    store,
    sweep,
    trace,
)
from memsieve.proxy.cli.output import warn
from memsieve.rules.errors import UserError

app = typer.Typer(
    help="A memory firewall: screens every read and write between AI agents and their memory.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # A pretty traceback prints local variables, and those hold memories and keys.
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(demo.demo)
app.command()(scan.scan)
app.command()(mcp.mcp)
app.command()(trace.trace)
app.command()(revoke.revoke)
app.command()(revoke.freeze)
app.command()(revoke.unfreeze)
app.command()(erase.erase)
app.command()(sweep.sweep)
app.command()(report.report)
app.add_typer(quarantine.app, name="quarantine")
app.command()(migrate.migrate)
app.command()(doctor.doctor)
app.add_typer(rules.app, name="rules")
app.add_typer(profiles.app, name="profiles")
app.add_typer(keys.app, name="keys")
app.add_typer(audit.app, name="audit")
app.add_typer(store.app, name="store")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"memsieve {version('memsieve')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal set to Big5 or ASCII lacks some of the characters that memories hold.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except UserError as error:
        warn(error)
        sys.exit(2)

"""`memsieve audit`: list, export and verify the log of decisions."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption
from memsieve.proxy.cli.operating import (
    Needs,
    find_installation,
    open_ledger,
    parse_moment,
    subject_option,
)
from memsieve.proxy.cli.output import clock, print_table, printable, remark
from memsieve.rules.errors import UserError
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Action

if TYPE_CHECKING:
    from memsieve.proxy.audit.ledger import Ledger
    from memsieve.proxy.audit.query import Filter

app = typer.Typer(help="List, export and verify the log of decisions.", no_args_is_help=True)

_POLL_SECONDS = 0.25
_WIDEST_CELL = 48


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    OCSF = "ocsf"


Since = Annotated[
    str | None, typer.Option(metavar="TIME", help="From 2027-01-31 14:30, yesterday, 2h ... (UTC).")
]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Up to; a date includes its day.")]
Principals = Annotated[list[str] | None, typer.Option(metavar="NAME", help="By this caller.")]
Subjects = Annotated[list[str] | None, subject_option()]
Rules = Annotated[list[str] | None, typer.Option(metavar="ID", help="Where this rule fired.")]
Actions = Annotated[list[Action] | None, typer.Option(case_sensitive=False)]
Operations = Annotated[list[Kind] | None, typer.Option(case_sensitive=False)]
Tenants = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Within this tenant.")]
Items = Annotated[list[str] | None, typer.Option(metavar="ID", help="On the memory with this id.")]


@app.command("list")
def list_decisions(
    context: typer.Context,
    since: Since = None,
    until: Until = None,
    principal: Principals = None,
    subject: Subjects = None,
    rule: Rules = None,
    action: Actions = None,
    operation: Operations = None,
    tenant: Tenants = None,
    item: Items = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=100_000)] = 50,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Show the latest decisions, newest first. Repeat a filter to give alternatives."""
    from memsieve.proxy.audit.query import page

    where = _filter(context)
    with _ledger(config, data_dir) as ledger:
        entries = page(ledger, where, limit=limit + 1)
    if not entries:
        remark("No decisions found.")
        return
    table = [["ID", "TIME (UTC)", "PRINCIPAL", "OPERATION", "ACTION", "STATUS", "SUBJECTS", "WHY"]]
    for e in entries[:limit]:
        cells = [
            e.id,
            e.time[:19].replace("T", " "),
            e.principal,
            e.route if e.operation == Kind.ADMIN else e.operation,
            e.action if e.would_be == e.action else f"{e.action} (would {e.would_be})",
            str(e.status or ""),
            " ".join(e.subjects) or ("(erased)" if e.erased else ""),
        ]
        why = " ".join(e.rules) or e.refusal or e.reason or ""
        table.append([_shortened(printable(cell)) or "-" for cell in cells] + [printable(why)])
    print_table(table[0], table[1:])
    if len(entries) > limit:
        remark("There are more: raise --limit, or use `memsieve audit export`.")


@app.command()
def export(
    context: typer.Context,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.JSONL,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: stdout.")
    ] = None,
    since: Since = None,
    until: Until = None,
    principal: Principals = None,
    subject: Subjects = None,
    rule: Rules = None,
    action: Actions = None,
    operation: Operations = None,
    tenant: Tenants = None,
    item: Items = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Wait for more.")] = False,
    cursor: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Resume from this file, and keep it up to date."),
    ] = None,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Write decisions with their outcomes, oldest first. Repeat a filter to give alternatives."""
    from memsieve.proxy.audit.export import FORMATS
    from memsieve.proxy.audit.follow import Cursor, news
    from memsieve.proxy.audit.query import stream

    where = _filter(context)
    header, encode = FORMATS[format]
    with _ledger(config, data_dir) as ledger, _file_errors():
        if (
            output
            and output.exists()
            and output.resolve().is_relative_to(ledger.data_dir.resolve())
        ):
            raise UserError(f"{output}: will not overwrite a file in the data folder; name another")
        place = Cursor.load(cursor)
        with _destination(output, append=cursor is not None) as file:
            if not (file.seekable() and file.tell()):
                _write(file, header)
            if not (follow or cursor):
                for entries in stream(ledger, where):
                    _write(file, encode(entries))
                return
            while True:
                for entries in news(ledger, where, place):
                    _write(file, encode(entries))
                    if cursor:
                        if output and output.is_file():
                            os.fsync(file.fileno())
                        place.save(cursor)
                if not follow:
                    return
                time.sleep(_POLL_SECONDS)


@app.command()
def verify(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """Check that no row was edited, removed, added or moved. Exits with 1 if one was."""
    from memsieve.proxy.audit import verify
    from memsieve.proxy.audit.schema import DECISIONS, OUTCOMES

    with _ledger(config, data_dir) as ledger:
        report = verify.verify(ledger)
    if report.problems:
        for problem in report.problems:
            print(f"FAILED: {printable(problem)}")
        raise typer.Exit(1)
    print(
        f"OK: {report.rows[DECISIONS]:,} decisions and {report.rows[OUTCOMES]:,} outcomes"
        f" in {report.chains} chains are intact."
    )
    if checkpoint := report.checkpoint:
        began, last = clock(checkpoint.began), clock(checkpoint.time)
        print(f"Checkpoints were kept from {began} to {last} UTC.")


def _ledger(config: Path | None, data_dir: Path | None) -> Ledger:
    return open_ledger(find_installation(config, data_dir, Needs.LOG))


def _filter(context: typer.Context) -> Filter:
    """The filter that a command's options spell."""
    from memsieve.proxy.audit.query import Filter

    options = context.params
    since, until = (parse_moment(f"--{name}", options[name]) for name in ("since", "until"))
    if since and until and since >= until:
        raise UserError("--since is not before --until; swap them")
    return Filter(
        since=since,
        until=until,
        principals=options["principal"] or (),
        subjects=options["subject"] or (),
        rules=options["rule"] or (),
        actions=[*map(Action, options["action"] or ())],
        operations=[*map(Kind, options["operation"] or ())],
        tenants=options["tenant"] or (),
        item_ids=options["item"] or (),
    )


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _WIDEST_CELL else f"{cell[: _WIDEST_CELL - 1]}…"


@contextmanager
def _file_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(f"{error.filename or 'the output'}: {error.strerror}") from error


@contextmanager
def _destination(path: Path | None, *, append: bool) -> Iterator[BinaryIO]:
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        return
    flags = os.O_CREAT | os.O_WRONLY | (os.O_APPEND if append else os.O_TRUNC)
    with os.fdopen(os.open(path, flags, 0o600), "ab") as file:
        yield file


def _write(file: BinaryIO, content: bytes) -> None:
    if file.isatty():
        lines = content.decode("utf-8-sig").replace("\r\n", "\n").split("\n")
        content = "\n".join(map(printable, lines)).encode()
    file.write(content)
    file.flush()

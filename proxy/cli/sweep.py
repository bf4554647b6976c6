"""`memsieve sweep`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption
from memsieve.proxy.cli.operating import (
    Needs,
    ReasonOption,
    ReviewerOption,
    find_installation,
    operator,
    run,
)
from memsieve.proxy.cli.output import Format, FormatOption, print_json, print_table, remark, say
from memsieve.proxy.wording import counted

if TYPE_CHECKING:
    from memsieve.proxy.incident.sweep import Progress, Report


def sweep(
    apply: Annotated[
        bool, typer.Option("--apply", help="Redact what is flagged, or move it to quarantine.")
    ] = False,
    backend: Annotated[str | None, typer.Option(metavar="NAME", help="Only this one.")] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Do not go on from an interrupted sweep.")
    ] = False,
    upstream: Annotated[
        str | None, typer.Option(metavar="URL", help="A memory API that no config names.")
    ] = None,
    api: Annotated[str | None, typer.Option(metavar="NAME", help="Its profile.")] = None,
    reviewer: ReviewerOption = None,
    reason: ReasonOption = "",
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Screen all that the backends hold. Exits with 1 if a sweep could not be finished."""
    from memsieve.proxy.config import load_config
    from memsieve.proxy.incident import whereabouts
    from memsieve.proxy.incident.sweep import sweep

    if upstream or api:
        settings = load_config(config, data_dir=data_dir, upstream=upstream, api=api)
        whereabouts.adopt(settings)
    else:
        settings = find_installation(config, data_dir, Needs.POLICY)
    by = operator(reviewer, reason)
    with _progress_bar() as progress:
        reports = run(
            settings,
            Needs.POLICY,
            lambda service: sweep(
                service, by, apply=apply, backend=backend, restart=restart, progress=progress
            ),
        )
    if format is Format.JSON:
        print_json(reports)
    else:
        for report in reports:
            _print_report(report, apply)
    if not all(report.complete for report in reports):
        raise typer.Exit(1)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """Few APIs tell their total, so the bar only pulses beside a count."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = (
        "Sweeping {task.description}",
        BarColumn(),
        "{task.completed:,.0f}",
        TimeElapsedColumn(),
    )
    quiet = not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=quiet) as bar:
        task = bar.add_task("", total=None)
        yield lambda backend, screened: bar.update(task, description=backend, completed=screened)


def _print_report(report: Report, applied: bool) -> None:
    if report.findings:
        print_table(
            ["MEMORY", "SUBJECTS", "ACTION", "RULES", "DONE"],
            (
                (f.id or "", " ".join(f.subjects), f.action, " ".join(f.rules), f.done)
                for f in report.findings
            ),
        )
    tenant = f", tenant {report.tenant}" * (report.tenant != "default")
    screened = counted(report.screened, "memory", "memories")
    flagged = f"{len(report.findings):,} flagged"
    say(f'Backend "{report.backend}"{tenant}: {screened} screened, {flagged}.')
    for note in report.notes:
        remark(f"Note: {note}.")
    if report.findings and not applied:
        say("Nothing has changed; --apply redacts these or moves them to quarantine.")

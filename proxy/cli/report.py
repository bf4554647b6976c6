"""`memsieve report`."""

from pathlib import Path
from typing import Annotated

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption
from memsieve.proxy.cli.operating import Needs, ReviewerOption, operate, operator
from memsieve.proxy.cli.output import remark
from memsieve.proxy.cli.trace import What
from memsieve.rules.errors import UserError


def report(
    what: What,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE")] = Path("report.html"),
    with_text: Annotated[
        bool, typer.Option("--with-text", help="Quote the memories, not only their ids.")
    ] = False,
    verify: Annotated[bool, typer.Option(help="Verify the whole log, and say so.")] = True,
    hops: Annotated[int, typer.Option(min=1, max=100, help="How many readers deep to go.")] = 5,
    reviewer: ReviewerOption = None,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Write a trace, with graph and timeline, as one HTML file."""
    from memsieve.proxy.console.report import write_report
    from memsieve.proxy.host.files import write_durably

    if output.exists():
        raise UserError(f"{output}: exists; remove it, or name another file with --output")
    author = operator(reviewer, "").name
    page = operate(
        config,
        data_dir,
        Needs.BACKENDS,
        lambda s: write_report(s, author, what, hops=hops, with_text=with_text, verify=verify),
    )
    try:
        write_durably(output, page)
    except OSError as error:
        raise UserError(f"{output}: {error.strerror}") from error
    remark(f"Wrote {output}.")

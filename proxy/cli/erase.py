"""`memsieve erase`."""

from typing import TYPE_CHECKING, Annotated

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption
from memsieve.proxy.cli.operating import (
    Needs,
    ReasonOption,
    ReviewerOption,
    YesOption,
    operate,
    operator,
)
from memsieve.proxy.cli.output import Format, FormatOption, clock, print_json, remark, say
from memsieve.proxy.wording import counted

if TYPE_CHECKING:
    from memsieve.proxy.incident.erasure import Receipt


def erase(
    subject: Annotated[str, typer.Argument(metavar="TYPE:ID", help="Such as user:alice.")],
    yes: YesOption = False,
    tenant: Annotated[str, typer.Option(metavar="NAME")] = "default",
    reviewer: ReviewerOption = None,
    reason: ReasonOption = "",
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Remove a subject from the backends and the log, for good.

    Exits with 1 unless it was done and verified.
    """
    from memsieve.proxy.incident import erasure

    if not yes:
        counts = operate(
            config, data_dir, Needs.BACKENDS, lambda s: erasure.preview(s, subject, tenant)
        )
        if format is Format.JSON:
            print_json(counts)
        else:
            for backend, count in counts.items():
                say(f'Backend "{backend}" holds {_memories(count)} of {subject}.')
        remark("Nothing has changed. An erasure cannot be undone; add --yes to do it.")
        raise typer.Exit(1)
    by = operator(reviewer, reason)
    receipt = operate(
        config, data_dir, Needs.BACKENDS, lambda s: erasure.erase(s, subject, by, tenant)
    )
    (print_json if format is Format.JSON else _print_receipt)(receipt)
    if not (receipt.log_rows or receipt.held or any(b.found for b in receipt.backends)):
        remark("Nothing of this subject was found. Check its spelling, capitals included.")
    if not receipt.complete:
        remark("The erasure is incomplete; run it again once the cause is mended.")
        raise typer.Exit(1)


def _print_receipt(receipt: Receipt) -> None:
    say(
        f"Erasure of {receipt.subject} at {clock(receipt.time)} UTC, decision {receipt.decision_id}"
    )
    for cleared in receipt.backends:
        after = "read back, none is left" if cleared.verified else "NOT VERIFIED"
        say(f'  Backend "{cleared.backend}": had {_memories(cleared.found)}; {after}')
    say(f"  Quarantine: {counted(receipt.held, 'item')} removed")
    say(f"  Log: the name is gone from {counted(receipt.log_rows, 'row')}")
    for name in receipt.principals:
        say(f"  Log: a principal named after the subject is now {name}; mend your config too")
    say("Not removed:")
    for cleared in receipt.backends:
        for what in cleared.not_removed:
            say(f'  - backend "{cleared.backend}": {what}')
    for what in receipt.not_removed:
        say(f"  - {what}")


def _memories(count: int | None) -> str:
    if count is None:
        return "an unknown number of memories"
    return counted(count, "memory", "memories")

"""`memsieve quarantine`: review the items that were held."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption
from memsieve.proxy.cli.operating import (
    Needs,
    ReasonOption,
    ReviewerOption,
    operate,
    operator,
    subject_option,
)
from memsieve.proxy.cli.output import (
    Format,
    FormatOption,
    clock,
    print_json,
    print_table,
    printable,
    remark,
    say,
)
from memsieve.rules.errors import UserError

if TYPE_CHECKING:
    from memsieve.proxy.incident.review import Case, Marked, Settled
    from memsieve.proxy.service import Service

app = typer.Typer(help="List, show, release and reject held items.", no_args_is_help=True)

_FILTERS = ("principal", "subject", "rule", "tenant")
_EVERY_ITEM = 1_000_000


class Shown(StrEnum):
    PENDING = "pending"
    RELEASING = "releasing"
    RELEASED = "released"
    REJECTED = "rejected"
    EXPIRED = "expired"
    ALL = "all"


Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", show_default=False)]
All = Annotated[bool, typer.Option("--all", help="Every pending item that meets the filters.")]
Principal = Annotated[str | None, typer.Option(metavar="NAME", help="From this caller.")]
Subject = Annotated[str | None, subject_option()]
Rule = Annotated[str | None, typer.Option(metavar="ID", help="Held by this rule.")]
Tenant = Annotated[str | None, typer.Option(metavar="NAME", help="Within this tenant.")]


@app.command("list")
def list_items(
    context: typer.Context,
    state: Annotated[Shown, typer.Option(case_sensitive=False)] = Shown.PENDING,
    principal: Principal = None,
    subject: Subject = None,
    rule: Rule = None,
    tenant: Tenant = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=_EVERY_ITEM)] = 50,
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Show held items, newest first, without their text."""
    from memsieve.proxy.incident import review
    from memsieve.proxy.incident.quarantine import State

    async def job(service: Service) -> tuple[list[review.Case], int]:
        wanted = None if state is Shown.ALL else State(state)
        cases = await review.queue(service, state=wanted, limit=limit + 1, **_filters(context))
        return cases, service.log.quarantine.counts()[State.RELEASING]

    cases, interrupted = operate(config, data_dir, Needs.LOG, job)
    if format is Format.JSON:
        print_json(cases[:limit])
    elif cases:
        print_table(
            ["ID", "TIME (UTC)", "STATE", "HELD ON", "PRINCIPAL", "SUBJECTS", "RULES"],
            (
                (
                    c.id,
                    clock(c.time),
                    c.state,
                    _held_on(c),
                    c.principal,
                    *map(" ".join, (c.subjects, c.rules)),
                )
                for c in cases[:limit]
            ),
        )
    else:
        remark("No held items found.")
    if len(cases) > limit:
        remark("There are more: raise --limit.")
    if interrupted and state is Shown.PENDING:
        remark(f"Releases that have not finished: {interrupted}; see --state releasing.")


@app.command()
def show(
    id: Annotated[str, typer.Argument(metavar="ID")],
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Show one item's text, with what the rules flagged marked."""
    from memsieve.proxy.incident import review

    case = operate(config, data_dir, Needs.LOG, lambda service: review.show(service, id))
    if format is Format.JSON:
        print_json(case)
        return
    say(f"{case.id}  {case.state}, held on {_held_on(case)} at {clock(case.time)} UTC")
    say(f"Principal: {case.principal}   Subjects: {' '.join(case.subjects) or '-'}")
    say(f"Backend: {case.backend}   Memory: {case.item_id or '-'}   Decision: {case.decision_id}")
    say(f"Route: {case.route or '-'}   Partition: {case.partition or '-'}")
    say(f"Rules: {', '.join(case.rules)}")
    if case.operation == "delete" and case.origin == "write":
        say("A release performs this deletion.")
    say()
    for field in case.fields:
        _print_field(field)
    if flags := [match for match in case.matches if match.field is not None]:
        say()
        print_table(
            ["RULE", "FINDING", "SCORE"],
            ((m.rule + " (observed)" * m.observed, m.type, f"{m.score:.2f}") for m in flags),
        )


@app.command()
def release(
    context: typer.Context,
    ids: Ids = None,
    redacted: Annotated[
        bool, typer.Option("--redacted", help="Cut the flagged passages out first.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Repeat a write whose outcome is unknown.")
    ] = False,
    everything: All = False,
    principal: Principal = None,
    subject: Subject = None,
    rule: Rule = None,
    tenant: Tenant = None,
    reviewer: ReviewerOption = None,
    reason: ReasonOption = "",
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Perform the held writes, and let their text pass. Exits with 1 unless all were released."""
    from memsieve.proxy.incident import releasing

    async def job(service: Service) -> list[Settled]:
        chosen, by = await _chosen(service, context), operator(reviewer, reason)
        return await releasing.release(service, chosen, by, redacted=redacted, again=again)

    _report(operate(config, data_dir, Needs.POLICY, job), "released", format)


@app.command()
def reject(
    context: typer.Context,
    ids: Ids = None,
    everything: All = False,
    principal: Principal = None,
    subject: Subject = None,
    rule: Rule = None,
    tenant: Tenant = None,
    reviewer: ReviewerOption = None,
    reason: ReasonOption = "",
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Turn held items down for good. Exits with 1 unless all were rejected."""
    from memsieve.proxy.incident import review

    async def job(service: Service) -> list[Settled]:
        chosen = await _chosen(service, context)
        return await review.reject(service, chosen, operator(reviewer, reason))

    _report(operate(config, data_dir, Needs.BACKENDS, job), "rejected", format)


def _held_on(case: Case) -> str:
    """An operator's act, such as a sweep, goes by its own name."""
    return (case.route if case.operation == "admin" else case.operation) or case.origin


def _filters(context: typer.Context) -> dict[str, Any]:
    return {name: context.params[name] for name in _FILTERS if context.params[name] is not None}


async def _chosen(service: Service, context: typer.Context) -> Sequence[str]:
    from memsieve.proxy.incident import review

    ids, everything, filters = (
        context.params["ids"],
        context.params["everything"],
        _filters(context),
    )
    if bool(ids) == everything or (ids and filters):
        raise UserError("give either ids, or --all with any filters")
    return ids or [case.id for case in await review.queue(service, limit=_EVERY_ITEM, **filters)]


def _report(results: Sequence[Settled], wanted: str, format: Format) -> None:
    if format is Format.JSON:
        print_json(results)
    else:
        for settled in results:
            say(f"{settled.id}  {settled.result}  {settled.detail}".rstrip())
    if not results:
        remark("No pending item meets the filters.")
    if any(settled.result == "unknown" for settled in results):
        remark("To repeat a write whose outcome is unknown, add --again.")
    if any(settled.result != wanted for settled in results):
        raise typer.Exit(1)


def _print_field(field: Marked) -> None:
    """Every line has a margin, so that a text cannot pass itself off as this command's words."""
    say(f"{field.name or '(a key)'}:")
    text = ""
    for piece in field.pieces:
        lines = [printable(line) for line in piece.text.split("\n")]
        if piece.rules and sys.stdout.isatty():
            lines = [typer.style(line, fg="red", reverse=True) for line in lines]
        text += ("«{}»" if piece.rules else "{}").format("\n  | ".join(lines))
    print(f"  | {text}")

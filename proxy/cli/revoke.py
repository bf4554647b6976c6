"""`memsieve revoke`, `freeze` and `unfreeze`."""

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
    parse_moment,
)
from memsieve.proxy.cli.output import (
    Format,
    FormatOption,
    clock,
    print_json,
    print_table,
    remark,
    say,
)
from memsieve.proxy.cli.trace import print_memory
from memsieve.proxy.wording import counted
from memsieve.rules.errors import UserError

if TYPE_CHECKING:
    from memsieve.proxy.incident.revocation import Plan, Standing
    from memsieve.proxy.service import Service

Agent = Annotated[str, typer.Argument(metavar="AGENT", help="A principal's name.")]

_MOST_PRINTED = 200


def revoke(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Memories or decisions.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="Memories that hold this text.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="What it wrote.")] = None,
    episode: Annotated[str | None, typer.Option(metavar="ID", help="What came of it.")] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Written from 2027-01-31 14:30, 2h ... (UTC)."),
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Written up to.")] = None,
    cascade: Annotated[
        bool, typer.Option("--cascade", help="Also what derives from them or overlaps them.")
    ] = False,
    by_order: Annotated[
        bool, typer.Option("--by-order", help="Also all that their readers wrote afterwards.")
    ] = False,
    yes: YesOption = False,
    undo: Annotated[str | None, typer.Option(metavar="ID", help="Lift this revocation.")] = None,
    standing: Annotated[
        bool, typer.Option("--list", help="Show the revocations and freezes in force.")
    ] = False,
    reviewer: ReviewerOption = None,
    reason: ReasonOption = "",
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Withhold memories from every read, at once. The backend is not changed."""
    from memsieve.proxy.incident import revocation

    by = operator(reviewer, reason)
    selection = revocation.Selection(
        memories=ids or (),
        text=text,
        agent=agent,
        episode=episode,
        since=parse_moment("--since", since),
        until=parse_moment("--until", until),
        cascade=cascade,
        by_order=by_order,
    )
    if (selection != revocation.Selection()) + (undo is not None) + standing > 1:
        raise UserError("--undo and --list each stand alone; give one thing to do")
    if standing:
        _print_standing(operate(config, data_dir, Needs.LOG, revocation.in_force), format)
        return
    if undo is not None:
        operate(config, data_dir, Needs.LOG, lambda service: revocation.undo(service, undo, by))
        print_json({"undone": undo}) if format is Format.JSON else say(f"Undone: {undo}")
        return

    async def job(service: Service) -> tuple[Plan, str | None]:
        plan = await revocation.plan(service, selection)
        return plan, await revocation.revoke(service, plan, by) if yes and plan.memories else None

    plan, act = operate(config, data_dir, Needs.BACKENDS, job)
    if format is Format.JSON:
        parts = {"memories": plan.memories, "spared": plan.spared, "notes": plan.notes}
        print_json({"revocation": act, **parts})
    else:
        _print_plan(plan, act)
    if not plan.memories:
        raise typer.Exit(1)


def freeze(
    agent: Agent,
    reviewer: ReviewerOption = None,
    reason: ReasonOption = "",
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Refuse every request of an agent, at once."""
    from memsieve.proxy.incident import revocation

    by = operator(reviewer, reason)
    operate(config, data_dir, Needs.LOG, lambda service: revocation.freeze(service, agent, by))
    say(f"Frozen: {agent}. What it wrote can still be read; see `memsieve revoke --agent`.")


def unfreeze(
    agent: Agent,
    reviewer: ReviewerOption = None,
    reason: ReasonOption = "",
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Serve a frozen agent again."""
    from memsieve.proxy.incident import revocation

    by = operator(reviewer, reason)
    operate(config, data_dir, Needs.LOG, lambda service: revocation.unfreeze(service, agent, by))
    say(f"Unfrozen: {agent}")


def _print_plan(plan: Plan, act: str | None) -> None:
    for memory in plan.memories[:_MOST_PRINTED]:
        print_memory(memory)
    if len(plan.memories) > _MOST_PRINTED:
        say("  ... and more, which --format json lists")
    for note in plan.notes:
        remark(f"Note: {note}.")
    if plan.spared:
        spared = counted(len(plan.spared), "later write")
        say(f"Left alone: {spared} that only order in time ties in (see --by-order).")
    memories = counted(len(plan.memories), "memory", "memories")
    if act:
        say(f"Revoked {memories}. To undo: memsieve revoke --undo {act}")
    elif plan.memories:
        say(f"This would revoke {memories}. Nothing has changed; add --yes to do it.")
    else:
        remark("No stored memory matches.")


def _print_standing(acts: list[Standing], format: Format) -> None:
    if format is Format.JSON:
        print_json(acts)
    elif acts:
        print_table(
            ["ID", "TIME (UTC)", "MEASURE", "BY", "ON", "REASON"],
            (
                (a.act, clock(a.time), a.measure, a.operator, _first(a.targets), a.reason)
                for a in acts
            ),
        )
    else:
        remark("Nothing is revoked or frozen.")


def _first(targets: list[str]) -> str:
    return "".join(targets[:1]) + f" and {len(targets) - 1:,} more" * (len(targets) > 1)

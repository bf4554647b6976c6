"""`memsieve trace`."""

from typing import TYPE_CHECKING, Annotated

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption
from memsieve.proxy.cli.operating import Needs, operate
from memsieve.proxy.cli.output import Format, FormatOption, clock, print_json, remark, say
from memsieve.proxy.wording import counted

if TYPE_CHECKING:
    from memsieve.proxy.incident.memories import Memory
    from memsieve.proxy.incident.trace import Read

What = Annotated[
    str, typer.Argument(metavar="ID|TEXT", help="A memory, a decision, or a piece of text.")
]

_EXCERPT = 160


def trace(
    what: What,
    hops: Annotated[int, typer.Option(min=1, help="How many readers deep to follow it.")] = 5,
    everything: Annotated[
        bool, typer.Option("--all", help="Examine every read and later write, however many.")
    ] = False,
    format: FormatOption = Format.TEXT,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Show who wrote a memory, who read it, and what followed. Exits with 1 if not found."""
    from memsieve.proxy.incident.trace import LIMIT, trace

    limit = None if everything else LIMIT
    found = operate(
        config, data_dir, Needs.BACKENDS, lambda s: trace(s, what, hops=hops, limit=limit)
    )
    if format is Format.JSON:
        print_json(found)
    else:
        reads: dict[int, list[Read]] = {}
        for read in found.reads:
            reads.setdefault(read.memory, []).append(read)
        hop = None
        for memory in found.memories:
            if memory.hop != hop:
                hop = memory.hop
                say(f"Hop {hop}" if hop else "Origin")
            print_memory(memory)
            for read in reads.get(memory.number, ()):
                say(f"      {_read(read)}")
            say()
    for note in found.notes:
        remark(f"Note: {note}.")
    if not found.memories:
        remark("Neither the log nor a backend has such an id or text.")
        raise typer.Exit(1)


def print_memory(memory: Memory) -> None:
    state = " (revoked)" if memory.revoked else "" if memory.stored else _unstored(memory)
    owners = " ".join(memory.subjects)
    say(f"  #{memory.number:<2} {memory.id or '(no id)'}  {owners}{state}")
    if memory.text:
        more = "…" * (len(memory.text) > _EXCERPT)
        say(f'      "{memory.text[:_EXCERPT]}{more}"')
    if memory.writer:
        when = f"{clock(memory.time)} UTC, decision {memory.decision_id}"
        say(f"      written by {memory.writer} at {when}")
    else:
        say("      not written through memsieve, or made by the backend itself")
    if memory.parent:
        say(f"      {_evidence(memory)}")


def _unstored(memory: Memory) -> str:
    return (
        f" (not stored: {memory.action if memory.action in ('block', 'quarantine') else 'failed'})"
    )


def _evidence(memory: Memory) -> str:
    words = {
        "stated": f"stated to derive from #{memory.parent}",
        "overlap": f"overlaps #{memory.parent} by {memory.overlap:.0%}",
        "order": f"only written after reading #{memory.parent}: possible influence, not proof",
    }[memory.evidence]
    loose = not memory.firm and memory.evidence != "order"
    return words + ", which only order in time ties in" * loose


def _read(read: Read) -> str:
    verb = "possibly read, through SQL, by" if read.possible else "read by"
    again = f"; {counted(read.count, 'time')} until {clock(read.last)}" * (read.count > 1)
    return f"{verb} {read.principal} at {clock(read.time)}, decision {read.decision_id}{again}"

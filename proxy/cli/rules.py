"""`memsieve rules`: check, test, explain, compare and measure policies."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption
from memsieve.proxy.cli.operating import Needs, operate
from memsieve.proxy.cli.output import Format, FormatOption, printable, say, warn
from memsieve.proxy.cli.scan import (
    ChannelOption,
    EncodingOption,
    PolicyOption,
    describe,
    load_policy,
    policy_sources,
)
from memsieve.rules.errors import UserError, remedy
from memsieve.rules.operation import Channel, Field, Item, Kind, Operation
from memsieve.rules.verdict import ItemVerdict

if TYPE_CHECKING:
    from memsieve.proxy.service import Service
    from memsieve.rules.tuning import Evaluation

app = typer.Typer(help="Check, test, explain, compare and measure policies.", no_args_is_help=True)

Sources = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PACK|FILE]...", help="By default that of --config, or else the default pack."
    ),
]
OperationOption = Annotated[Kind, typer.Option(help="What is being done with the text.")]


@app.command()
def check(
    sources: Sources = None, config: ConfigOption = None, data_dir: DataDirOption = None
) -> None:
    """Load a policy as the server would, and list its rules."""
    from memsieve.rules.policy import Policy

    chosen = policy_sources(sources, config, data_dir)
    with _screening():
        policy = Policy.load(chosen)
    width = max(map(len, policy.rules), default=0)
    for rule in policy.rules.values():
        print(f"{rule.id:{width}}  {rule.action:10}  {rule.mode}")
    modes = Counter(rule.mode for rule in policy.rules.values())
    counts = "".join(f", {mode} {count}" for mode, count in modes.items())
    named = f"{policy.digest[:12]} ({', '.join(chosen) or 'empty'})"
    say(f"Policy {named} is valid. Rules: {len(policy.rules)} in all{counts}.")


@app.command()
def test(
    sources: Sources = None, config: ConfigOption = None, data_dir: DataDirOption = None
) -> None:
    """Run every rule's examples, the packs' too. Exits with 1 if any fails."""
    from memsieve.rules.policy import Policy
    from memsieve.rules.sources import read_sources

    policy = Policy(read_sources(policy_sources(sources, config, data_dir)))
    with _screening():
        failures = [failure for example in policy.examples if (failure := policy.check(example))]
    for failure in failures:
        say(str(failure))
    tested = {example.rule.id for example in policy.examples}
    if bare := [id for id, rule in policy.rules.items() if id not in tested and rule.mode != "off"]:
        warn(f"no examples for {', '.join(bare)}")
    print(f"Examples: {len(policy.examples) - len(failures)} passed, {len(failures)} failed.")
    if failures:
        raise typer.Exit(1)


@app.command()
def explain(
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    channel: ChannelOption = Channel.USER,
    operation: OperationOption = Kind.WRITE,
    principal: Annotated[str, typer.Option(metavar="NAME", help="Who calls.")] = "local",
    subject: Annotated[str | None, typer.Option(metavar="TYPE:ID", help="Whose memory.")] = None,
    partition: Annotated[str | None, typer.Option(metavar="NAME", help="Such as rules.")] = None,
    key: Annotated[str | None, typer.Option(metavar="NAME", help="The memory's key.")] = None,
    field: Annotated[str, typer.Option(metavar="NAME", help="The JSON key of the text.")] = "",
    route: Annotated[str, typer.Option(metavar="NAME", help='Such as "POST /memories".')] = "",
    policy: PolicyOption = None,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Show what would happen to a text, and why."""
    loaded = load_policy(policy, config, data_dir)
    subjects = (subject,) if subject else ()
    item = Item([Field(text, field)], channel, subjects, partition=partition, key=key)
    with _screening():
        [verdict] = loaded.decide(Operation(operation, [item], principal, route)).items
        findings = loaded.findings(text, field)
    print(f"Action: {_outcome(verdict)}")
    if verdict.redacted:
        print(f"Text:   {printable(verdict.redacted[0])}")
    described = set()
    for match in verdict.matches:
        where = f" at {match.start}-{match.end}" if match.end else ""
        print(f"\n{describe(match)}{where}")
        if match.rule not in described and (about := loaded.rules[match.rule].description):
            print(f"  {printable(about)}")
        described.add(match.rule)
    used = {(match.detector, match.type, match.start, match.end) for match in verdict.matches}
    if unused := [finding for finding in findings if finding[:4] not in used]:
        print("\nSeen, but under a threshold, excepted, allowlisted or in no rule:")
        for detector, type, start, end, score in unused:
            print(f"  {detector}  ({type}, {score:.2f}) at {start}-{end}")


@app.command()
def diff(
    old: Annotated[str, typer.Argument(help="A pack or a policy file.")],
    new: Annotated[str, typer.Argument(help="A pack or a policy file.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE|FOLDER|-]", help="As for scan.  [default: what the backends hold]"
        ),
    ] = None,
    channel: ChannelOption = Channel.USER,
    operation: OperationOption = Kind.WRITE,
    encoding: EncodingOption = "utf-8",
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Show which verdicts would change if NEW replaced OLD."""
    from memsieve.proxy.inputs.records import find_files, records
    from memsieve.rules.policy import Policy
    from memsieve.rules.tuning import changes

    moves: Counter[str] = Counter()
    total = 0

    def compare(item: Item) -> Iterator[tuple[int, str]]:
        """Where the change lies in its text, and what it is."""
        nonlocal total
        total += 1
        for change in changes(before, after, Operation(operation, [item])):
            was, now = _outcome(change.old), _outcome(change.new)
            move = f"{was} -> {now}" if was != now else f"{now}, with other redactions"
            moves[move] += 1
            rules = ", ".join(sorted({match.rule for match in change.matches}))
            yield change.matches[0].start, f"{move}  {rules}"

    async def compare_stored(service: Service) -> None:
        from memsieve.proxy.incident.holdings import stored_items

        async for backend, item in stored_items(service):
            item.channel = item.channel.lowered_to(channel)
            for _, change in compare(item):
                say(f"{backend}: {item.id} {' '.join(item.subjects)}: {change}")

    with _screening():
        before, after = (Policy.load([source], pseudonym_key=b"diff") for source in (old, new))
        if not paths:
            operate(config, data_dir, Needs.BACKENDS, compare_stored)
        for path in find_files(paths)[0] if paths else ():
            for record in records(path, encoding):
                for start, change in compare(Item([Field(record.text, record.name)], channel)):
                    [line] = record.lines_of([start])
                    say(f"{path}:{line}: {change}")
    print(f"Verdicts: {moves.total():,} of {total:,} would change.")
    for move, count in moves.most_common():
        print(f"{count:>9,}  {move}")


@app.command("eval")
def evaluate(
    corpus: Annotated[
        Path, typer.Argument(metavar="FOLDER|FILE", help='JSON Lines with "text" and "label".')
    ],
    channel: Annotated[
        list[Channel] | None, typer.Option(help="May be repeated.  [default: user and tool]")
    ] = None,
    rule: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Count where this rule fires, even if only observed."),
    ] = None,
    format: FormatOption = Format.TEXT,
    policy: PolicyOption = None,
    encoding: EncodingOption = "utf-8",
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Measure recall and false alarms on a labelled corpus."""
    from memsieve.proxy.inputs.rows import samples
    from memsieve.rules import tuning

    loaded = load_policy(policy, config, data_dir)
    for id in rule or ():
        if id not in loaded.rules:
            raise UserError(f'unknown rule "{id}"; {remedy(id, loaded.rules)}')
    channels = channel or [Channel.USER, Channel.TOOL]
    with _screening():
        results = tuning.evaluate(loaded, samples(corpus, encoding), channels, rule or ())
    if format is Format.JSON:
        print(json.dumps({name: result.as_json() for name, result in results.items()}, indent=2))
    else:
        print("\n\n".join("\n".join(_table(name, result)) for name, result in results.items()))


@app.command()
def schema(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """Print the JSON Schema of a policy file, for editors."""
    from memsieve.rules.language import json_schema

    print(json.dumps(json_schema(), indent=2))


@contextmanager
def _screening() -> Iterator[None]:
    from memsieve.detectors.scanner import DetectorFailure

    try:
        yield
    except DetectorFailure as failure:
        raise UserError(str(failure)) from None


def _outcome(verdict: ItemVerdict) -> str:
    observed = f" (would {verdict.would_be})" if verdict.would_be is not verdict.action else ""
    return f"{verdict.action}{observed}"


def _table(channel: Channel, result: Evaluation) -> Iterator[str]:
    from rich.cells import cell_len, set_cell_size

    width = max(20, *(cell_len(printable(name)) for name in [*result.sources, *result.languages]))

    def row(name: str, attacks: object, recall: object, ordinary: object, alarms: object) -> str:
        label = set_cell_size(printable(name), width)
        return f"{label}  {attacks:>8}  {recall:>7}  {ordinary:>8}  {alarms:>12}"

    def rate(value: float | None) -> str:
        return "-" if value is None else f"{value:.1%}"

    yield f"Channel {channel}"
    for heading, tallies in ("Language", result.languages), ("Source", result.sources):
        yield ""
        yield row(heading, "Attacks", "Recall", "Ordinary", "False alarms")
        for name, of in [*sorted(tallies.items()), ("All rows", result.total)]:
            yield row(name, of.attacks, rate(of.recall), of.ordinary, rate(of.false_alarms))
    yield row("Mean over sources", "", rate(result.recall), "", rate(result.false_alarms))

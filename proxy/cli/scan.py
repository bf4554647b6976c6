"""`memsieve scan`: screen files with no server."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption, load_settings
from memsieve.proxy.cli.output import say, warn
from memsieve.rules.errors import UserError
from memsieve.rules.operation import Channel
from memsieve.rules.verdict import Action, Match, strictest

if TYPE_CHECKING:
    from memsieve.rules.firewall import Firewall, Screening
    from memsieve.rules.policy import Policy

PolicyOption = Annotated[
    list[str] | None,
    typer.Option("--policy", metavar="PACK|FILE", help="Use this policy, not the config's."),
]
ChannelOption = Annotated[Channel, typer.Option(help="Where the text came from.")]
EncodingOption = Annotated[str, typer.Option(metavar="NAME", help="The files' text encoding.")]


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"


class FailOn(StrEnum):
    REDACT = "redact"
    QUARANTINE = "quarantine"
    BLOCK = "block"
    NEVER = "never"


def scan(
    paths: Annotated[
        list[Path], typer.Argument(metavar="FILE|FOLDER|-", help="What to screen; - is stdin.")
    ],
    format: Annotated[
        Format,
        typer.Option(help='jsonl reads lines with a "text" field and prints a verdict for each.'),
    ] = Format.TEXT,
    channel: ChannelOption = Channel.USER,
    fail_on: Annotated[
        FailOn | None,
        typer.Option(help="Exit 1 on this action or worse.  [default: redact; for jsonl, never]"),
    ] = None,
    policy: PolicyOption = None,
    encoding: EncodingOption = "utf-8",
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Screen files or folders, with no server.

    Reads text, Markdown, JSON, JSON Lines and CSV.
    """
    from memsieve.rules.firewall import Firewall

    firewall = Firewall(load_policy(policy, config, data_dir))
    if format is Format.JSONL:
        worst = strictest({a for path in paths for a in _filter(firewall, path, channel, encoding)})
    else:
        worst = _report(firewall, paths, channel, encoding)
        fail_on = fail_on or FailOn.REDACT
    if fail_on not in (None, FailOn.NEVER) and strictest([Action(str(fail_on)), worst]) is worst:
        raise typer.Exit(1)


def policy_sources(
    named: Sequence[str] | None, config: Path | None, data_dir: Path | None
) -> Sequence[str]:
    """The policy named on the command line, or else the installation's."""
    # A folder that is being scanned must not choose its own policy with a ./memsieve-data.
    return named or (load_settings(config, data_dir).policy if config or data_dir else ["default"])


def load_policy(
    sources: Sequence[str] | None, config: Path | None, data_dir: Path | None
) -> Policy:
    from memsieve.rules.policy import Policy

    chosen = policy_sources(sources, config, data_dir)
    policy = Policy.load(chosen)
    if all(rule.redaction.operator != "pseudonym" for rule in policy.rules.values()):
        return policy
    # Only now is there a reason to touch the data folder: pseudonyms must match the server's.
    from memsieve.proxy.host.keyring import Keyring

    keyring = Keyring.load(load_settings(config, data_dir).data_dir)
    return Policy.load(chosen, pseudonym_key=keyring.derive("pseudonyms"))


def describe(match: Match) -> str:
    """One match on one line. It quotes none of the text, which may be a secret."""
    action = f"would {match.action}" if match.observed else match.action
    evidence = f"  ({match.type}, {match.score:.2f})" if match.detector else ""
    return f"{action}  {match.rule}{evidence}"


def _filter(firewall: Firewall, path: Path, channel: Channel, encoding: str) -> Iterator[Action]:
    """One line out for each line in. One that cannot be screened comes out blocked."""
    from memsieve.detectors.scanner import DetectorFailure
    from memsieve.proxy.inputs import files, rows

    piped = path == files.STDIN  # The caller may be waiting for this answer before it sends more.
    for number, line in files.lines(path, encoding):
        try:
            text = rows.parse_row(path, number, line)["text"] if line.strip() else ""
            answer = _as_json(firewall.screen(text, channel))
        except (UserError, DetectorFailure) as error:
            cause = str(error) if isinstance(error, UserError) else f"{path}:{number}: {error}"
            warn(cause)
            answer = {"action": Action.BLOCK, "text": "", "findings": [], "error": cause}
        # ASCII escapes carry lone surrogates, and leave nothing that could pass for a line break.
        print(json.dumps(answer), flush=piped)
        yield answer["action"]


def _as_json(screening: Screening) -> dict[str, Any]:
    findings = [
        {key: getattr(match, key) for key in ("rule", "detector", "type", "start", "end", "score")}
        | ({"observed": True} if match.observed else {})
        for match in screening.findings
    ]
    return {"action": screening.action, "text": screening.text, "findings": findings}


def _report(firewall: Firewall, paths: list[Path], channel: Channel, encoding: str) -> Action:
    from memsieve.detectors.scanner import DetectorFailure
    from memsieve.proxy.inputs.records import find_files, records

    readable, skipped = find_files(paths)
    actions: Counter[Action] = Counter()
    unread = 0
    for path in readable:
        try:
            for record in records(path, encoding):
                screening = firewall.screen(record.text, channel, field=record.name)
                actions[screening.action] += 1
                lines = record.lines_of(match.start for match in screening.findings)
                for line, match in zip(lines, screening.findings, strict=True):
                    say(f"{path}:{line}: {describe(match)}")
        except (UserError, DetectorFailure) as error:
            warn(error if isinstance(error, UserError) else f"{path}: {error}")
            unread += 1
    counts = ", ".join(f"{action} {actions[action]:,}" for action in reversed(Action))
    print(f"Files: {len(readable) - unread:,} screened", end="")
    print(f", {unread:,} unreadable" * bool(unread), end="")
    print(f", {skipped:,} of other types skipped" * bool(skipped) + f". Texts: {counts}.")
    if unread:
        raise typer.Exit(2)
    return strictest(actions)

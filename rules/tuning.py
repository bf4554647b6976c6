"""Measures a policy on labelled text, and compares two policies on the same operations."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from memsieve.rules.firewall import Firewall
from memsieve.rules.operation import Channel, Item, Operation
from memsieve.rules.policy import Policy
from memsieve.rules.verdict import Action, ItemVerdict, Match


class Sample(NamedTuple):
    text: str
    attack: bool
    source: str
    language: str


@dataclass(slots=True)
class Tally:
    attacks: int = 0
    caught: int = 0
    ordinary: int = 0
    flagged: int = 0

    def add(self, attack: bool, stopped: bool) -> None:
        if attack:
            self.attacks += 1
            self.caught += stopped
        else:
            self.ordinary += 1
            self.flagged += stopped

    @property
    def recall(self) -> float | None:
        return self.caught / self.attacks if self.attacks else None

    @property
    def false_alarms(self) -> float | None:
        return self.flagged / self.ordinary if self.ordinary else None

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in (*self.__slots__, "recall", "false_alarms")}


@dataclass(slots=True)
class Evaluation:
    """How a policy did on one channel. Its rates are means over sources, so no big one rules."""

    sources: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    languages: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    total: Tally = field(default_factory=Tally)

    @property
    def recall(self) -> float | None:
        return _mean(tally.recall for tally in self.sources.values())

    @property
    def false_alarms(self) -> float | None:
        return _mean(tally.false_alarms for tally in self.sources.values())

    def as_json(self) -> dict[str, Any]:
        return {
            "mean": {"recall": self.recall, "false_alarms": self.false_alarms},
            "total": self.total.as_json(),
            "sources": {name: tally.as_json() for name, tally in sorted(self.sources.items())},
            "languages": {name: tally.as_json() for name, tally in sorted(self.languages.items())},
        }


def evaluate(
    policy: Policy,
    samples: Iterable[Sample],
    channels: Sequence[Channel] = (Channel.USER, Channel.TOOL),
    rules: Collection[str] = (),
) -> dict[Channel, Evaluation]:
    """Screen each sample as a write on each channel.

    A sample counts as stopped if it is quarantined or blocked; or, when `rules` names some, if
    one of those fires, whatever its action and mode.
    """
    firewall = Firewall(policy)
    evaluations = {channel: Evaluation() for channel in channels}
    for sample in samples:
        for channel, result in evaluations.items():
            screening = firewall.screen(sample.text, channel)
            if rules:
                stopped = any(finding.rule in rules for finding in screening.findings)
            else:
                stopped = screening.action in (Action.QUARANTINE, Action.BLOCK)
            for tally in (
                result.sources[sample.source],
                result.languages[sample.language],
                result.total,
            ):
                tally.add(sample.attack, stopped)
    return evaluations


class Change(NamedTuple):
    item: Item
    old: ItemVerdict
    new: ItemVerdict

    @property
    def matches(self) -> list[Match]:
        """What accounts for the change, in reading order. Never empty."""
        different = set(self.old.matches) ^ set(self.new.matches)
        return sorted(different or self.new.matches, key=lambda match: (match.start, match.rule))


def changes(old: Policy, new: Policy, operation: Operation) -> Iterator[Change]:
    """The items whose action, would-be action or redacted text differs between two policies.

    The items may come from a file or from a backend. Load both with one pseudonym key.
    """
    pairs = zip(old.decide(operation).items, new.decide(operation).items, strict=True)
    for item, (before, after) in zip(operation.items, pairs, strict=True):
        if before._replace(matches=()) != after._replace(matches=()):
            yield Change(item, before, after)


def _mean(rates: Iterable[float | None]) -> float | None:
    known = [rate for rate in rates if rate is not None]
    return fmean(known) if known else None

"""A rule as the compiler leaves it: lists expanded, overrides applied, ready to evaluate."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from memsieve.detectors.base import Finding
from memsieve.rules.conditions import Condition, Context, Globs
from memsieve.rules.language import Mode, Redaction
from memsieve.rules.operation import Channel, Signal
from memsieve.rules.verdict import Action

DEFAULT_LABEL = "REDACTED"


class Source(NamedTuple):
    """The findings that meet one key of a rule's `match`."""

    detector: str
    types: frozenset[str]
    thresholds: Mapping[Channel, float]
    kind: str = ""
    """`pattern`, `keywords` or `sequence`, reported in place of the matcher's key."""

    def accepts(self, finding: Finding, channel: Channel) -> bool:
        return (
            finding.detector == self.detector
            and finding.type in self.types
            and finding.score >= self.thresholds[channel]
        )


class Clause(NamedTuple):
    """One alternative of a rule's `match`. With no sources, context alone fires it."""

    sources: tuple[Source, ...] = ()
    """The first gives the spans. The others must be somewhere in the same field."""
    signals: frozenset[Signal] = frozenset()


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    id: str
    description: str
    severity: str
    action: Action
    mode: Mode
    when: tuple[Condition, ...]
    unless: tuple[Condition, ...]
    clauses: tuple[Clause, ...]
    redaction: Redaction
    allowed: tuple[Globs, ...] = ()

    @property
    def names_fields(self) -> bool:
        return any(condition.field is not None for condition in self.when)

    def applies(self, context: Context, field: str) -> bool:
        for exception in self.unless:
            if exception.holds(context, field):
                return False
        for condition in self.when:
            if condition.holds(context, field):
                return True
        return not self.when

    def allows(self, value: str) -> bool:
        # Not folded: a look-alike of an allowed address is another address.
        return any(value.lower() in globs for globs in self.allowed)

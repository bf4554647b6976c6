"""A rule's `catches` and `passes`, run by the real engine with that rule alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memsieve.detectors.scanner import Scanner
from memsieve.rules.engine import Engine
from memsieve.rules.errors import ConfigError
from memsieve.rules.language import Condition, Example, Examples, Mode, RuleEntry
from memsieve.rules.operation import Channel, Field, Item, Kind, Operation
from memsieve.rules.redaction import Redactor
from memsieve.rules.rule import Rule
from memsieve.rules.sources import SourceFile
from memsieve.rules.yamlfile import Location

PSEUDONYM_KEY = b"examples"
"""Examples state their exact output, so their pseudonyms cannot depend on the installation."""


class Case(NamedTuple):
    rule: Rule
    operation: Operation
    caught: bool
    redacted: str | None
    file: SourceFile
    at: Location

    def failure(self, scanner: Scanner) -> ConfigError | None:
        rules = [replace(self.rule, mode=Mode.ENFORCE)]
        engine = Engine(rules, scanner, Redactor(rules, PSEUDONYM_KEY))
        [verdict] = engine.decide(self.operation).items
        result = verdict.redacted.get(0, self.operation.items[0].fields[0].text)
        if self.caught and not verdict.matches:
            problem = "this example is not caught; widen the rule or correct the example"
        elif verdict.matches and not self.caught:
            problem = "this example should pass but is caught; narrow the rule or correct it"
        elif self.redacted not in (None, result):
            problem = f'this example is redacted to "{result}"; correct the rule or the example'
        else:
            return None
        owner = f"rule {self.rule.id}: " if self.at[0] == "overrides" else ""
        return self.file.document.error(self.at, owner + problem)


def cases(
    rule: Rule,
    entry: RuleEntry,
    examples: Examples,
    file: SourceFile,
    at: Location,
    expand: Callable[[Sequence[str]], list[str]],
) -> Iterator[Case]:
    for key, listed in ("catches", examples.catches), ("passes", examples.passes):
        for index, example in enumerate(listed):
            caught = key == "catches"
            operation = _operation(example, entry, caught, expand)
            yield Case(
                rule, operation, caught, example.redacted, file, (*at, "examples", key, index)
            )


def _operation(
    example: Example, entry: RuleEntry, caught: bool, expand: Callable[[Sequence[str]], list[str]]
) -> Operation:
    """The example's own context, completed so that the rule's first `when` holds."""
    when = entry.when[0] if entry.when else Condition.model_construct()

    def name(given: str | None, globs: Sequence[str]) -> str | None:
        # A glob is itself one of the names that it matches.
        return given if given is not None else next(iter(expand(globs)), None)

    subject = name(example.subject, when.subject)
    usual_signals = entry.match[0].signal if caught and entry.match else []
    item = Item(
        [Field(example.text, name(example.field, when.field) or "")],
        channel=example.channel or next(iter(when.channel), Channel.USER),
        subjects=(subject,) if subject else (),
        partition=name(example.partition, when.partition or when.namespace),
        key=name(example.key, when.key),
        signals=frozenset([example.signal] if example.signal else usual_signals),
    )
    return Operation(
        example.operation or next(iter(when.operation), Kind.WRITE),
        [item],
        principal=name(example.principal, when.principal or when.agent) or "local",
        route=name(example.route, when.route) or "",
    )

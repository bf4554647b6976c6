"""Turns policy files into rules, and refuses whatever would not do what its author meant."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from memsieve.detectors import registry
from memsieve.detectors.base import Detector
from memsieve.rules import language
from memsieve.rules.conditions import Condition, Globs, plain
from memsieve.rules.errors import ConfigError, remedy
from memsieve.rules.examples import Case, cases
from memsieve.rules.matching.detector import NAME as MATCHERS
from memsieve.rules.matching.detector import Matcher
from memsieve.rules.matching.keywords import Keywords, KeywordSequence
from memsieve.rules.matching.patterns import Pattern
from memsieve.rules.operation import Channel, Kind
from memsieve.rules.rule import Clause, Rule, Source
from memsieve.rules.sources import SourceFile
from memsieve.rules.verdict import Action

_At = tuple[str | int, ...]
_USUAL_THRESHOLDS = dict.fromkeys(Channel, 0.5)
_REFERENCE = re.compile(rf"\$({language.LIST_NAME})")


class Compiler:
    """Compiles files in order. Each sees the lists and rules of those before it."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.rules: dict[str, Rule] = {}
        self.cases: list[Case] = []
        self.detectors: dict[str, Detector] = {}
        self.matchers: dict[str, Matcher] = {}
        self._matcher_keys: dict[object, str] = {}
        self._lists: dict[str, list[str]] = {}
        self._homes: dict[tuple[str, str], str] = {}
        self._entries: dict[str, language.RuleEntry] = {}
        self._options: dict[str, dict[str, Any]] = {}
        for self._file in files:
            for name, options in self._file.content.detectors.items():
                self._options[name] = self._options.get(name, {}) | options
                self.detectors[name] = self._create(name, ("detectors", name))
        self._named: set[str] = set()
        for self._file in files:
            self._add_file()
        for self._file in files:
            for name in self._file.content.detectors.keys() - self._named:
                message = (
                    f'no rule uses detector "{name}"; add one with match: {{detector: {name}}}'
                )
                raise self._error(("detectors", name), message)

    def _error(self, at: _At, message: str) -> ConfigError:
        return self._file.document.error(at, message)

    def _add_file(self) -> None:
        content = self._file.content
        for name, values in content.lists.items():
            self._claim("list", name, ("lists", name), "choose another name")
            self._lists[name] = self._expand(values, ("lists", name))
        for index, entry in enumerate(content.rules):
            advice = "choose another id, or change that rule under overrides"
            self._claim("id", entry.id, ("rules", index, "id"), advice)
            self._entries[entry.id] = entry
            self.rules[entry.id] = self._rule(entry, ("rules", index))
        for index, allowlist in enumerate(content.allowlists):
            self._allow(allowlist, ("allowlists", index))
        # A rule's examples describe it as written, so that an override does not break them.
        for index, entry in enumerate(content.rules):
            self._add_cases(entry.id, entry.examples, ("rules", index))
        for index, override in enumerate(content.overrides):
            at: _At = "overrides", index
            for rule in self._select(override.rule, at):
                self.rules[rule.id] = self._overridden(rule, override, at)
                self._add_cases(rule.id, override.examples, at)

    def _claim(self, what: str, name: str, at: _At, advice: str) -> None:
        if home := self._homes.get((what, name)):
            raise self._error(at, f'the {what} "{name}" is already used in {home}; {advice}')
        self._homes[what, name] = self._file.document.name

    def _expand(self, values: Iterable[str], at: _At) -> list[str]:
        expanded: dict[str, None] = {}
        for index, value in enumerate(values):
            if not (reference := _REFERENCE.fullmatch(value)):
                expanded[value[1:] if value.startswith("$$") else value] = None
            elif reference[1] in self._lists:
                expanded |= dict.fromkeys(self._lists[reference[1]])
            else:
                advice = remedy(value, [f"${name}" for name in self._lists])
                message = f'unknown list "{value}" (${value} is the text itself); {advice}'
                raise self._error((*at, index), message)
        return list(expanded)

    def _rule(self, entry: language.RuleEntry, at: _At) -> Rule:
        if not (entry.match or entry.when):
            raise self._error(at, "it would fire on everything; add match or when")
        clauses = [self._clause(test, (*at, "match", i)) for i, test in enumerate(entry.match)]
        rule = Rule(
            id=entry.id,
            description=" ".join(entry.description.split()),
            severity=entry.severity,
            action=entry.action,
            mode=entry.mode,
            when=self._conditions(entry.when, (*at, "when")),
            unless=self._conditions(entry.unless, (*at, "unless")),
            clauses=tuple(clauses) or (Clause(),),
            redaction=entry.redact or language.Redaction(),
        )
        self._check(rule, entry.redact, at)
        return rule

    def _check(self, rule: Rule, redact: language.Redaction | None, at: _At) -> None:
        if redact and rule.action is not Action.REDACT:
            message = f"redact has no effect with action {rule.action}; remove it or redact"
            raise self._error((*at, "redact"), message)
        if _has_spans(rule):
            return
        advice = "match a detector, pattern or keywords, or name a field under when"
        if rule.action is Action.REDACT:
            raise self._error((*at, "action"), f"there is no text to redact; {advice}")
        if not rule.names_fields and any(exception.field for exception in rule.unless):
            raise self._error((*at, "unless"), f"there is no field to except; {advice}")

    def _conditions(self, entries: Sequence[language.Condition], at: _At) -> tuple[Condition, ...]:
        return tuple(self._condition(entry, (*at, index)) for index, entry in enumerate(entries))

    def _condition(self, entry: language.Condition, at: _At) -> Condition:
        def globs(*keys: str, spelling: Callable[[str], str] = plain) -> Globs | None:
            names = [name for key in keys for name in self._expand(getattr(entry, key), (*at, key))]
            return Globs(map(spelling, names)) if names else None

        return Condition(
            kinds=frozenset(entry.operation or Kind),
            channels=frozenset(entry.channel or Channel),
            principal=globs("principal", "agent", spelling=str),
            subject=globs("subject", spelling=str),
            partition=globs("partition", "namespace"),
            route=globs("route"),
            key=globs("key"),
            field=globs("field"),
            every_subject=isinstance(entry, language.Exemption),
        )

    def _clause(self, test: language.Test, at: _At) -> Clause:
        return Clause(tuple(self._sources(test, at)), frozenset(test.signal))

    def _sources(self, test: language.Test, at: _At) -> Iterator[Source]:
        if test.detector:
            types = self._types(test.detector, test.types, at)
            yield Source(test.detector, types, _USUAL_THRESHOLDS | test.threshold)
        if test.pattern:
            keys = [
                self._matcher((*at, "pattern", index), Pattern, pattern)
                for index, written in enumerate(test.pattern)
                for pattern in self._expand([written], (*at, "pattern"))
            ]
            yield _matched("pattern", keys)
        if test.sequence:
            here = *at, "sequence"
            steps = tuple(tuple(self._expand(s, (*here, i))) for i, s in enumerate(test.sequence))
            key = self._matcher(here, KeywordSequence, steps, test.within_words)
            yield _matched("sequence", [key])
        if test.keywords:
            here = *at, "keywords"
            key = self._matcher(here, Keywords, tuple(self._expand(test.keywords, here)))
            yield _matched("keywords", [key])

    def _matcher(self, at: _At, make: Callable[..., Matcher], *arguments: object) -> str:
        """The key of a matcher, which rules that look for the same thing share."""
        key = self._matcher_keys.setdefault((make, arguments), str(len(self._matcher_keys)))
        if key not in self.matchers:
            try:
                self.matchers[key] = make(*arguments)
            except ValueError as error:
                raise self._error(at, f"{at[4]}: {error}") from None
        return key

    def _create(self, name: str, at: _At) -> Detector:
        try:
            return registry.create(name, self._options.get(name))
        except registry.DetectorError as error:
            raise self._error(at, str(error)) from None

    def _types(self, name: str, globs: Sequence[str], at: _At) -> frozenset[str]:
        if name not in self.detectors:
            self.detectors[name] = self._create(name, (*at, "detector"))
        self._named.add(name)
        known = sorted(self.detectors[name].types)
        return frozenset(self._among(known, globs or ["*"], f"{name} type", (*at, "types")))

    def _among(self, known: Sequence[str], globs: Sequence[str], what: str, at: _At) -> list[str]:
        chosen: dict[str, None] = {}
        for index, glob in enumerate(self._expand(globs, at)):
            names = Globs([glob])
            if not (fitting := [name for name in known if name in names]):
                raise self._error((*at, index), f'unknown {what} "{glob}"; {remedy(glob, known)}')
            chosen |= dict.fromkeys(fitting)
        return list(chosen)

    def _select(self, globs: Sequence[str], at: _At) -> list[Rule]:
        return [self.rules[id] for id in self._among([*self.rules], globs, "rule", (*at, "rule"))]

    def _allow(self, allowlist: language.Allowlist, at: _At) -> None:
        values = Globs(value.lower() for value in self._expand(allowlist.values, (*at, "values")))
        for rule in self._select(allowlist.rule, at):
            if not _has_spans(rule):
                message = f"rule {rule.id} matches no text; give it an unless under overrides"
                raise self._error((*at, "rule"), message)
            self.rules[rule.id] = replace(rule, allowed=(*rule.allowed, values))

    def _overridden(self, rule: Rule, override: language.Override, at: _At) -> Rule:
        clauses = rule.clauses
        if override.threshold:
            if all(source.kind for clause in clauses for source in clause.sources):
                message = f"rule {rule.id} uses no detector, so it has no threshold; remove it"
                raise self._error((*at, "threshold"), message)
            clauses = tuple(_with_thresholds(clause, override.threshold) for clause in clauses)
        rule = replace(
            rule,
            action=override.action or rule.action,
            mode=override.mode or rule.mode,
            redaction=override.redact or rule.redaction,
            unless=rule.unless + self._conditions(override.unless, (*at, "unless")),
            clauses=clauses,
        )
        self._check(rule, override.redact, at)
        return rule

    def _add_cases(self, id: str, examples: language.Examples | None, at: _At) -> None:
        if examples:
            entry = self._entries[id]
            self.cases += cases(
                self.rules[id], entry, examples, self._file, at, lambda v: self._expand(v, at)
            )


def _matched(kind: str, keys: Iterable[str]) -> Source:
    return Source(MATCHERS, frozenset(keys), _USUAL_THRESHOLDS, kind)


def _has_spans(rule: Rule) -> bool:
    whole_fields = bool(rule.when) and all(condition.field for condition in rule.when)
    return whole_fields or all(clause.sources for clause in rule.clauses)


def _with_thresholds(clause: Clause, thresholds: dict[Channel, float]) -> Clause:
    sources = (s._replace(thresholds={**s.thresholds, **thresholds}) for s in clause.sources)
    return clause._replace(sources=tuple(sources))

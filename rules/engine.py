"""The decision function: findings and context in, a verdict out.

Rules are indexed by the findings that can fire them, so an item with none costs a few look-ups
however many rules there are.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from memsieve.detectors.base import Finding
from memsieve.detectors.scanner import Focus, Scanner
from memsieve.rules.conditions import Context
from memsieve.rules.language import Mode
from memsieve.rules.matching.detector import NAME as MATCHERS
from memsieve.rules.operation import Field, Item, Kind, Operation
from memsieve.rules.redaction import Redactor
from memsieve.rules.rule import Clause, Rule
from memsieve.rules.shortlist import Shortlist
from memsieve.rules.verdict import CLEAN, Action, ItemVerdict, Match, Verdict, strictest

_MOST_REDACTION_ROUNDS = 4


class Engine:
    def __init__(self, rules: Iterable[Rule], scanner: Scanner, redactor: Redactor) -> None:
        self._scanner = scanner
        self._redactor = redactor
        self._by_finding: dict[tuple[str, str], list[tuple[Rule, Clause]]] = {}
        self._redacting: set[str] = set()  # The detectors whose findings can lead to a redaction.
        textless = []
        for rule in rules:
            for clause in rule.clauses:
                if not clause.sources:
                    textless.append((rule, clause))
                    continue
                if rule.action is Action.REDACT:
                    self._redacting.update(source.detector for source in clause.sources)
                for type in clause.sources[0].types:
                    key = clause.sources[0].detector, type
                    self._by_finding.setdefault(key, []).append((rule, clause))
        self._by_shape: dict[tuple[Kind, bool, bool, bool], Shortlist] = {}
        either = False, True
        for kind, has_partition, has_key, has_signals in product(Kind, either, either, either):
            if possible := [
                (rule, clause)
                for rule, clause in textless
                if has_signals or not clause.signals
                if not rule.when or any(c.may_hold(kind, has_partition, has_key) for c in rule.when)
            ]:
                self._by_shape[kind, has_partition, has_key, has_signals] = Shortlist(possible)

    def decide(self, operation: Operation) -> Verdict:
        items, kind = operation.items, operation.kind
        found = self._scanner.scan_many(
            [(field.text, field.name) for item in items for field in item.fields]
        )
        verdicts: list[ItemVerdict] = []
        scores: list[tuple[str, float]] = []
        action = would_be = CLEAN.action
        end = 0
        for item in items:
            start, end = end, end + len(item.fields)
            findings = found[start:end]
            shape = kind, item.partition is not None, item.key is not None, bool(item.signals)
            shortlist = self._by_shape.get(shape)
            verdict = CLEAN
            if shortlist or any(findings):
                scores += _top_scores(findings)
                context = Context.of(operation, item)
                textless = shortlist.candidates(context) if shortlist else ()
                verdict = self._judge(context, item, findings, textless)
                if verdict is not CLEAN:
                    action = strictest((action, verdict.action))
                    would_be = strictest((would_be, verdict.would_be))
            verdicts.append(verdict)
        return Verdict(action, would_be, verdicts, scores)

    def _judge(
        self,
        context: Context,
        item: Item,
        findings: Sequence[list[Finding]],
        textless: Sequence[tuple[Rule, Clause]],
    ) -> ItemVerdict:
        matches: list[Match] = []
        for rule, clause in textless:
            if not clause.signals or clause.signals & item.signals:
                matches += self._context_matches(rule, context, item)
        for index, found in enumerate(findings):
            if found:
                matches += self._text_matches(context, item, index, item.fields[index], found)
        if not matches:
            return CLEAN
        to_redact: dict[int, list[Match]] = defaultdict(list)
        for match in matches:
            if _redacts(match) and match.field is not None:
                to_redact[match.field].append(match)
        redacted = {}
        for index, spans in to_redact.items():
            redacted[index] = self._redact(context, item, index, spans)
            matches += spans
        # Not a set: its order would make the sort slow, and a sort holds up every other thread.
        matches = sorted(dict.fromkeys(matches), key=_reading_order)
        return ItemVerdict(
            strictest({match.action for match in matches if not match.observed}),
            strictest({match.action for match in matches}),
            matches,
            redacted,
        )

    def _context_matches(self, rule: Rule, context: Context, item: Item) -> Iterator[Match]:
        observed = rule.mode is Mode.OBSERVE
        if not (rule.names_fields and item.fields):
            if rule.action is not Action.REDACT and rule.applies(context, ""):
                yield Match(rule.id, rule.action, observed)
            return
        for index, field in enumerate(item.fields):
            if rule.applies(context, field.name):
                match = Match(rule.id, rule.action, observed, field=index, end=len(field.text))
                if self._stands(rule, field, match):
                    yield match

    def _text_matches(
        self, context: Context, item: Item, index: int, field: Field, findings: list[Finding]
    ) -> Iterator[Match]:
        by_type: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        for finding in findings:
            by_type[finding.detector, finding.type].append(finding)
        channel = context.channel
        for key, alike in by_type.items():
            for rule, clause in self._by_finding.get(key, ()):
                source, *others = clause.sources
                strong = [each for each in alike if each.score >= source.thresholds[channel]]
                if (
                    not strong
                    or (clause.signals and not clause.signals & item.signals)
                    or not rule.applies(context, field.name)
                    or not all(any(o.accepts(each, channel) for each in findings) for o in others)
                ):
                    continue
                head = rule.id, rule.action, rule.mode is Mode.OBSERVE
                for detector, type, start, end, score in strong:
                    match = Match(*head, detector, source.kind or type, index, start, end, score)
                    if self._stands(rule, field, match):
                        yield match

    def _stands(self, rule: Rule, field: Field, match: Match) -> bool:
        if rule.allowed and rule.allows(field.text[match.start : match.end]):
            return False
        if rule.action is not Action.REDACT:
            return True
        return not (
            field.fixed or match.start == match.end or self._redactor.is_done(field.text, match)
        )

    def _redact(self, context: Context, item: Item, index: int, spans: list[Match]) -> str:
        """Redact until the result would pass unchanged, adding to `spans` what more that took.

        A replacement can expose a neighbour: it makes a word boundary, or brings a label nearer.
        """
        field = item.fields[index]
        result = self._redactor.apply(field.text, spans)
        for _ in range(_MOST_REDACTION_ROUNDS):
            edges = [edge for cut in result.cuts for edge in (cut.new_start, cut.new_end)]
            findings = self._scanner.scan(result.text, field.name, Focus(self._redacting, edges))
            again = field._replace(text=result.text)
            matches = self._text_matches(context, item, index, again, findings)
            exposed = {result.original(match) for match in matches if _redacts(match)}
            if not (exposed := exposed.difference(spans)):
                break
            spans += exposed
            result = self._redactor.apply(field.text, spans)
        return result.text


def _redacts(match: Match) -> bool:
    return match.action is Action.REDACT and not match.observed


def _reading_order(match: Match) -> tuple[int, int, int, str, str]:
    field = -1 if match.field is None else match.field
    return field, match.start, match.end, match.rule, match.type


def _top_scores(findings: Sequence[list[Finding]]) -> Iterable[tuple[str, float]]:
    top: dict[str, float] = {}
    for found in findings:
        for finding in found:
            if finding.score > top.get(finding.detector, -1):
                top[finding.detector] = finding.score
    top.pop(MATCHERS, None)
    return top.items()

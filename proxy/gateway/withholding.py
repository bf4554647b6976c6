"""Takes out of a response what the caller must not see."""

from bisect import bisect
from collections.abc import Collection
from copy import replace
from itertools import accumulate, compress

from memsieve.proxy.gateway import vectors
from memsieve.proxy.gateway.screening import FOREIGN, STOPPED, Judged, Screened
from memsieve.rules.operation import Field, Item, Kind, Operation
from memsieve.rules.policy import Policy
from memsieve.rules.verdict import ItemVerdict, Match

WITHHELD = "[WITHHELD]"

_MOST_CUTS = 6


def withhold(policy: Policy, answered: Screened, *, whole_may_go: bool) -> list[Judged]:
    """Returns the stopped items that cannot be taken out without the whole response going too.

    The echo of a write may not go whole, or the caller would take a stored write for a failed one.
    """
    reading, passages = answered.reading, answered.reading.side.passages
    gone, lost = [], []
    for judged in answered.stopped():
        entry = judged.entry
        stopping = {match.field for match in _stopping(judged.verdict)}
        fields = {i: entry.item.fields[i] for i in stopping if i is not None}
        has_text = None not in stopping
        if has_text and all(field.name in passages for field in fields.values()):
            reading.rewrite(entry, {i: _cut(policy, entry.item, f) for i, f in fields.items()})
        elif entry.place:
            gone.append(entry)
        elif has_text and not (whole_may_go and entry is not reading.envelope):
            reading.rewrite(entry, dict.fromkeys(fields, WITHHELD))
        else:
            lost.append(judged)
    if gone:
        if passages:
            _cut_quotations(answered, {entry.text for entry in gone})
        reading.keep({*reading.entries} - {*gone})
        # Where the list holds other people's items, its total would tell how many there are.
        mixed = any(FOREIGN in judged.verdict.matches for judged in answered.items)
        left = len(reading.entries) - len(gone)
        reading.recount(
            sum(entry.parent is None for entry in gone), at_most=left if mixed else None
        )
    for judged in answered.items:
        if judged.stale_vector:
            vectors.blank(judged.entry)
    return lost


def _stopping(verdict: ItemVerdict) -> list[Match]:
    return [match for match in verdict.matches if match.action in STOPPED and not match.observed]


def _cut(policy: Policy, item: Item, field: Field) -> str:
    """The text less its offending lines. The rest is screened again: the worst may hide more."""

    def findings(texts: list[str]) -> list[list[Match]]:
        probes = [replace(item, fields=[field._replace(text=text)]) for text in texts]
        return [*map(_stopping, policy.decide(Operation(Kind.READ, probes)).items)]

    lines = field.text.split("\n")
    for cuts in range(_MOST_CUTS):
        text = "\n".join(lines)
        if not (matches := findings([text])[0]):
            # If nothing is found at once, the rule that fired needs more context than this.
            return text if cuts else WITHHELD
        starts = [0, *accumulate(len(line) + 1 for line in lines[:-1])]
        touched = sorted(
            {
                n
                for m in matches
                for n in range(bisect(starts, m.start) - 1, bisect(starts, m.end - 1))
            }
        )
        # A finding may spill over onto an innocent neighbour, or need several lines to be one.
        alone = findings([lines[number] for number in touched])
        for number in list(compress(touched, alone)) or touched:
            lines[number] = WITHHELD
    return WITHHELD


def _cut_quotations(answered: Screened, texts: Collection[str]) -> None:
    """An assembled prompt repeats the memories that it comes with, revoked ones included."""
    reading = answered.reading
    for entry in reading.everything:
        for index, field in enumerate(entry.item.fields):
            if field.name in reading.side.passages:
                text = field.text
                for quoted in filter(None, texts):
                    text = text.replace(quoted, WITHHELD)
                if text != field.text:
                    reading.rewrite(entry, {index: text})

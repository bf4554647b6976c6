"""Picks out the few rules that an item's context could fire, from those that read no text."""

from collections.abc import Sequence

from memsieve.rules.conditions import Condition, Context
from memsieve.rules.rule import Clause, Rule

_NAMES = "partition", "key", "subject", "principal", "route"


class Shortlist:
    """Files each rule under the literal beginnings of one of its condition's lists of globs."""

    def __init__(self, entries: Sequence[tuple[Rule, Clause]]) -> None:
        self._always: list[tuple[Rule, Clause]] = []
        self._filed: dict[tuple[str, int], dict[str, list[tuple[Rule, Clause]]]] = {}
        for entry in entries:
            places = [_places(condition) for condition in entry[0].when]
            if not places or not all(places):
                self._always.append(entry)
                continue
            for name, prefix in set().union(*places):
                self._filed.setdefault((name, len(prefix)), {}).setdefault(prefix, []).append(entry)

    def candidates(self, context: Context) -> Sequence[tuple[Rule, Clause]]:
        """Every rule whose `when` holds, among others. One may come more than once."""
        found = self._always
        for (name, length), by_prefix in self._filed.items():
            values = context.subjects if name == "subject" else (getattr(context, name),)
            for value in values + context.subpartitions if name == "partition" else values:
                if value and (entries := by_prefix.get(value[:length])):
                    found = found + entries
        return found


def _places(condition: Condition) -> set[tuple[str, str]]:
    for name in _NAMES:
        if (globs := getattr(condition, name)) and "" not in globs.prefixes:
            return {(name, prefix) for prefix in globs.prefixes}
    return set()

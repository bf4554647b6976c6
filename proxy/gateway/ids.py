"""Ids and subjects are never rewritten, so a secret given as one stops its write instead."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import replace

from memsieve.proxy.profiles.profile import Use
from memsieve.proxy.profiles.reading import Entry, Reading
from memsieve.rules.operation import Field, Kind, Operation
from memsieve.rules.policy import Policy
from memsieve.rules.verdict import Action, Match

_KEYS = ("api_key", "private_key", "password")
_ACCOUNTS = ("card", "iban")
_SHORTEST = 14
_SHORTEST_KEY = 20
_LONGEST_BARE_CARD = 16
"""Longer cards are rare, and snowflake ids begin at 17 digits."""
_UNCHANGING = (Use.ID, Use.EXEMPT, Use.SUBJECT)
_has_digit_run = re.compile(r"\d{4}[ .-]?\d{4}").search


def secrets_in(
    policy: Policy, principal: str, route: str, reading: Reading, entry: Entry
) -> Iterator[Match]:
    """A block for each id that the policy would redact as text, and that is surely a secret."""
    item, uses = entry.item, reading.profile.vocabulary
    hidden: dict[str, str] = {}
    for index, field in enumerate(item.fields):
        text = field.text
        if not (field.fixed and len(text) >= _SHORTEST and uses.get(field.name) in _UNCHANGING):
            continue
        if len(text) < _SHORTEST_KEY and not _has_digit_run(text):
            continue
        as_text = replace(item, fields=[Field(text)], partition=None, key=None, subpartitions=())
        (verdict,) = policy.decide(Operation(Kind.WRITE, [as_text], principal, route)).items
        for match in verdict.matches:
            if match.action is not Action.REDACT or match.score < 0.9:
                continue
            found = text[match.start : match.end]
            if match.type in _KEYS or (
                match.type in _ACCOUNTS
                and (not found.isdigit() or _is_card(found, reading, entry, index))
            ):
                hidden[found] = f"[{match.type.upper()}]"
                yield match._replace(action=Action.BLOCK, field=index)
    if hidden:
        _conceal(_heirs(reading, entry), hidden, ids_too=True)


def _is_card(digits: str, reading: Reading, entry: Entry, index: int) -> bool:
    """One number in ten passes Luhn's check, so the place of bare digits has to decide."""
    field = entry.item.fields[index]
    if "card" in field.text.lower():
        return True
    container, key, _ = entry.strings.slots[index]
    assigned = (
        type(container[key]) is int
        or entry.stored is not None
        # A person's id is not the writer's to choose, and a mistake would shut them out for good.
        or reading.profile.vocabulary[field.name] is Use.SUBJECT
        or any(subject.endswith(f":{digits}") for subject in entry.item.subjects)
    )
    return not assigned and len(digits) <= _LONGEST_BARE_CARD and digits in field.text.split()


def _conceal(entries: Iterable[Entry], texts: Mapping[str, str], *, ids_too: bool = False) -> None:
    """Replace these texts in the names that the log takes from each entry."""
    any_of = re.compile("|".join(map(re.escape, texts)))

    def clean(name: str) -> str:
        return any_of.sub(lambda found: texts[found[0]], name)

    for entry in entries:
        item = entry.item
        item.partition = item.partition and clean(item.partition)
        entry.episode = entry.episode and clean(entry.episode)
        entry.derived_from = [*map(clean, entry.derived_from)]
        if ids_too:
            item.id = item.id and clean(item.id)
            item.subjects = tuple(map(clean, item.subjects))


def conceal_redacted(reading: Reading, entry: Entry, redacted: Mapping[int, str]) -> None:
    """A partition, an episode or a source may be named in text that is about to be redacted."""
    item = entry.item
    if item.partition or entry.episode or entry.derived_from:
        names = {item.partition, entry.episode, *entry.derived_from}
        changes = ((item.fields[index].text, new) for index, new in redacted.items())
        if texts := {old: new for old, new in changes if old in names}:
            _conceal(_heirs(reading, entry), texts)


def _heirs(reading: Reading, entry: Entry) -> list[Entry]:
    return reading.everything if entry is reading.envelope else [entry]

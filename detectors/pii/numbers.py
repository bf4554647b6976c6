"""Reads each run of digit groups, and decides by its format and its label what it is."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memsieve.detectors.base import PLACEHOLDER
from memsieve.detectors.offsets import matches_near
from memsieve.detectors.pii.formats import compact, find_formats, is_card
from memsieve.detectors.pii.labels import OTHER, Label, Surroundings, is_known_word
from memsieve.detectors.text import Text

# Five digits in any grouping, or a word of letters and digits that is no part of a base64 blob.
CUE = (
    r"\d(?:[ ./()-]{0,3}\d){4}(?:\D|$)|\d-[a-z]{2}\d"
    r"|(?:(?:[a-z]-?\d|\d[a-z])[a-z0-9]{3,}|[a-z0-9]{3}[a-z]\d[a-z0-9]{0,2})(?:[^a-z0-9+/]|$)"
)

_BESIDE = 0.85
_NEAR = 0.6
_REACH = 64
_SHORTEST_FORMAT = 7
_LONGEST = 42

# \b and \w would see no edge between a number and the Chinese around it.
_GROUP = r"[A-Za-z]*+[0-9][A-Za-z0-9]*+"
_RUN = re.compile(
    rf"(?:(?<![0-9])\(?\+ ?|\((?=[0-9]{{1,5}}\)))?(?<![A-Za-z0-9]){_GROUP}"
    rf"(?:(?:[ ./-]| ?\((?=\+?[0-9]{{1,5}}\))\+?|\)[ .-]?|(?<=[0-9]{{3}}) - (?=[0-9]{{3}}))"
    rf"(?:[A-Z]{{1,4}}[ -])?{_GROUP})*+"
    r"(?:-[A-Z]{1,2}\b| [B-HJ-Z](?![A-Za-z0-9'-])| ?\(A\)|(?<=\([0-9])\))?"
)
_PREFIX = re.compile(r"(?<![A-Za-z0-9])(?:[A-Z]{1,5}-|[A-Z]{2,5} ){1,2}$")
_JOINED_TO = re.compile(r"[A-Za-z0-9][_/-]$|[$€£¥₹₩#] ?$")
_CURRENCY = tuple("$€£¥₹₩")
_EXTENSION = re.compile(r"(?:,? ?(?:ext\.?|x|#|分机|转) ?[0-9]{1,5})(?![0-9a-z])")
_LIST_JOINT = re.compile(r" ?(?:[,、/&或和]|,? ?(?:and|or|und|oder|ou|et|[yoe])) ?")

_DATE = (
    r"(?:19|20)\d\d[./-][01]?\d[./-][0-3]?\d(?:T\d\d)?|[0-3]?\d[./-][0-3]?\d[./-](?:19|20)\d\d"
    r"|[01]?\d/\d\d(?:/?\d\d)?"
)
_NEXT_FIELD = re.compile(rf" (?:{_DATE})(?![^ ])|(?<=\d{{7}})[ /](?=\d|\w\w)|(?<=-\d{{4}})[ /]")
_NEXT_WORD = re.compile(r" \d*[A-Za-wyz]")  # An x starts an extension.
_ORDINARY = re.compile(
    rf"(?:{_DATE})(?: \d\d?)?|(?:1[5-9]|20)\d\d ?[/-] ?(?:1[5-9]|20)?\d\d"  # Dates, years.
    r"|\d\d?\.\d+Z?|\+\d{1,3}\.\d{1,7}|\d+\.\d\d?|v?\d{1,3}(?:\.\d{1,2}){2}"  # Decimals, versions.
    r"|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-f]{32,}|[\w/]{64,}"
    r"|[A-Z]?[a-z]+\d{1,3}[a-z]*|\d{1,3}[a-z]+"  # "python3", "100times".
)
# Where the label is in doubt, these are more often a sum, a time or a host than an identifier.
_DOUBTFUL = re.compile(
    r"[1-9](?:[ .]?\d){0,3}(?:[ .]?0){3,}"
    r"|1[5-9]\d{8}(?:\d{3})?|20[0-3]\d[01]\d[0-3]\d(?:\d{6})?|\d{1,3}(?:\.\d{1,3}){3}"
    r"|(?:(?:19|20)\d\d[ /-]?)+|.*[a-z]{2}.*|\d\d?(?: \d\d?)* \d(?: \d\d?)*"
)
_PHONE = re.compile(r"(?!\d{1,3}(?:\.\d{1,3}){3}$)[+\d ./()-]+(?:x\d{1,5})?")
_PSEUDONYM = re.compile(f"{PLACEHOLDER}$")
_IBAN = re.compile(r"[A-Z]{2}\d\d\w{11}")
_NOT_DIGIT = re.compile(r"\D")


class Number(NamedTuple):
    type: str
    start: int
    end: int
    score: float


def find_numbers(text: Text, ends: Iterable[int]) -> Iterator[Number]:
    """Offsets are those of `text.clean`."""
    clean = text.clean
    surroundings = Surroundings(text)
    label: Label | None
    listed: tuple[Label, int] | None = None  # The last labelled number's label and end.
    # The cue takes in the character after the run.
    for run in matches_near(_RUN, clean, (end - 1 for end in ends), _REACH):
        start, end = run.span()
        if end - start < 5 or _ORDINARY.fullmatch(run[0]):
            continue
        if clean[end : end + 1] == "]" and _PSEUDONYM.search(clean, max(start - 42, 0), end + 1):
            continue
        if listed and _LIST_JOINT.fullmatch(text.folded, listed[1], start):
            first, label = start, surroundings.column(start) or listed[0]._replace(beside=False)
        else:
            first, label = _find_label(surroundings, clean, start, end)
        numbers = list(_by_format(clean, start, end, label))
        if label and label.kind != OTHER:
            # The run may be too long for the label because another number follows in it.
            next_start = min((each.start for each in numbers if each.start > start), default=0)
            number = _by_label(clean, first, end, label)
            if number is None and next_start:
                number = _by_label(clean, first, next_start - 1, label)
            if number:
                numbers.append(number)
                listed = label, number.end
        for number in _best(numbers):
            if number.score > _BESIDE or not surroundings.is_amount(number.end):
                yield _with_extension(text.folded, number)


def _find_label(
    surroundings: Surroundings, clean: str, start: int, end: int
) -> tuple[int, Label | None]:
    """The number's label, and where the number starts if capitals before it belong to it."""
    prefix = _PREFIX.search(clean, max(start - 12, 0), start)
    if prefix and not (prefix[0][-1] == " " and is_known_word(prefix[0].split()[-1])):
        label = surroundings.label(prefix.start(), end)
        if label and label.beside:
            return prefix.start(), label
    label = surroundings.label(start, end)
    # "INV-1234567" has a name of its own, which a label further off does not overrule.
    if label and not label.beside and prefix and prefix[0][-1] == "-":
        return start, None
    return start, label


def _by_format(clean: str, start: int, end: int, label: Label | None) -> Iterator[Number]:
    if end - start < _SHORTEST_FORMAT:
        return
    named_start = start
    # A British National Insurance number starts with two letters that stand apart.
    if (prefix := _PREFIX.search(clean, max(start - 3, 0), start)) and prefix[0][-1] == " ":
        start = prefix.start()
    # "Order 4111...", "INV-4111...", "/status/4111...": the first number is named already.
    named = label is not None and label.kind == OTHER and label.beside
    named = named or (label is None and bool(_JOINED_TO.search(clean, max(start - 2, 0), start)))
    for form, first, last in find_formats(clean[start:end]):
        if form.certain or not named or start + first > named_start:
            yield Number(form.type, start + first, start + last, form.score)


def _by_label(clean: str, start: int, end: int, label: Label) -> Number | None:
    if next_field := _NEXT_FIELD.search(clean, start, end):
        end = next_field.start()
    if label.kind in ("phone", "card") and (word := _NEXT_WORD.search(clean, start, end)):
        end = word.start()
    value = clean[start:end]
    if len(value) > _LONGEST or _ORDINARY.fullmatch(value):
        return None
    if clean[max(start - 2, 0) : start].rstrip().endswith(_CURRENCY):
        return None
    sure = label.beside and not label.weak
    if not sure and _DOUBTFUL.fullmatch(value):
        return None
    if not _fits(label, value, sure=sure):
        return None
    kind = "iban" if label.kind == "bank_account" and _IBAN.match(compact(value)) else label.kind
    return Number(kind, start, end, _BESIDE if sure else _NEAR)


def _fits(label: Label, value: str, *, sure: bool) -> bool:
    digits = len(_NOT_DIGIT.sub("", value.partition("x")[0] if label.kind == "phone" else value))
    if label.kind == "phone":
        fewest = 6 if sure else 7 if label.beside or "-" in value else 8
        most = 15 if sure or not value.isdigit() else 12
        return fewest <= digits <= most and _PHONE.fullmatch(value) is not None
    if label.kind == "card":
        return 12 <= digits <= 19 and compact(value).isdigit() and (sure or is_card(value))
    if sure:
        return digits >= 5 or (len(value) >= 6 and value.isupper())
    if label.beside:
        return digits >= 6
    return not label.weak and digits >= 7


def _best(numbers: list[Number]) -> Iterator[Number]:
    """Leaves out a reading of the same characters, or of some of them, that is less sure."""
    kept: Number | None = None
    for number in sorted(numbers, key=lambda each: (each.start, -each.end, -each.score)):
        if kept is None or number.end > kept.end or number.score > kept.score:
            kept = number
            yield number


def _with_extension(folded: str, number: Number) -> Number:
    if number.type == "phone" and (extension := _EXTENSION.match(folded, number.end)):
        return number._replace(end=extension.end())
    return number

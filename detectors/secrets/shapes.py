"""Whether a value looks like a secret, a word or a reference to a secret."""

import re

from memsieve.detectors.base import PLACEHOLDER

# Where a secret was, or will be.
_STAND_IN = re.compile(
    rf".*(?:{PLACEHOLDER}|\*{{3}}|[xX]{{6}}|\.{{3}}).*|[*•.xX#_-]+|\[[a-z ]+\]+"  # Redacted.
    r"|<[^<>]*>?|\{[\w.!()]+\}|\{\{.*|\$[{(].*|\$[A-Z_]+|\$[a-z_]+|%\(?\w*\)?s|%\w+%"  # A slot.
    r"|(?i:(?:your|insert|enter|replace)[_ -].*(?:here|key|token|password|secret))"
)
_CODE = re.compile(
    r"[A-Za-z_][A-Za-z_.]*(?:\d\d)?(?:\.\w+)*"  # A call or an index.
    r"(?:[(\[](?:[a-z_.(]*[\"'].*|[A-Za-z_.,=()\[\]]*)|\[[\d:-]{1,5}\][)\]]*)"
    r"|[a-z_]+\d?(?:\.[A-Za-z_]+)+|[A-Z]+(?:_[A-Z]+)+|_*[a-z]+(?:_+[a-z]+)+_*"  # A name.
    r"|[\w.]*(?:(?:Private|Public)Key[\w.()]*|[a-z](?:Error|Bytes|Str|Field|Type)\(?)"  # A class.
    r"|(?i:[a-z]*(?:password|passwd|secret|token|key))"
    r"|--[a-z].*|[a-z_]{3,}=(?:[\"'{\[].*|[A-Za-z_.()]+|\d+)"  # An option or an argument.
    r"|[\[{(]+(?:[\"'`_].*|[a-z]*)|`.*"  # The start of a list, an object or quoted code.
    r"|(?:https?://|~?\.{0,2}/[a-z]+/|[A-Z]:\\).*"  # A place.
)
# What a sentence about passwords holds besides words.
_TERM = re.compile(
    r"\d+-?(?:[a-z]+-)?(?:char|digit|bit|byte|day|letter|word|factor|time)[a-z-]*"
    r"|(?:sha|aes|md|utf|base|rsa|argon|pbkdf|oauth|wpa|ipv|windows|ios|v)-?[\d.]+(?:id|-\w+)?"
    r"|1password|office365|\d+(?:st|nd|rd|th)|\d{4}-\d\d-\d\d|\d+[.:/-]\d+(?:[.:/]\d+)?"
    r"|[^@\s]+@[a-z0-9.-]+\.[a-z]{2,}",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[(*_\"']*[^\W\d_]+(?:[-/'.,][^\W\d_]+)*[-!?:)*_\"']*")
_WORDY_PART = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_NAME_PART = re.compile(r"[A-Za-z]+\d{0,4}|\d{1,4}")
_SEPARATOR = re.compile("[-_./:]")


def is_stand_in(value: str) -> bool:
    return _STAND_IN.fullmatch(value) is not None


def is_code(value: str) -> bool:
    return _CODE.fullmatch(value) is not None


def is_password_like(value: str) -> bool:
    """Something that nobody would write in a sentence, unless it were the password."""
    if len(value) < 5 or is_code(value):
        return False
    if _WORDS.fullmatch(value):
        return len(value) >= 8 and value.isascii() and value.isalpha() and _is_jumbled(value)
    return not _TERM.fullmatch(value) and any(map(str.isalnum, value))


def is_random(value: str) -> bool:
    """Not a name made of words, such as the branch `sk-learn-refactor-v2`."""
    if len(set(value)) < 6:
        return False
    parts = _SEPARATOR.split(value)
    if len(parts) > 1 and all(len(part) < 16 and _NAME_PART.fullmatch(part) for part in parts):
        return False
    if any(map(str.isdigit, value)):
        return True
    if value.islower() or value.isupper():
        return len(value) >= 24
    return _is_jumbled(value)


def _is_jumbled(letters: str) -> bool:
    """Its case changes more often than in CamelCase."""
    return sum(map(len, _WORDY_PART.findall(letters))) < 0.7 * len(letters)

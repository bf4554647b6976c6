"""Whether a value looks like a secret, a word or a reference to a secret."""

import re

from memsieve.detectors.base import PLACEHOLDER

# A redaction, a template's slot or a variable: where a secret was, or will be.
_STAND_IN = re.compile(
    rf".*{PLACEHOLDER}.*|"
    r".*\*{3}.*|[*•.xX#_-]+|<[^<>]*>?|\$?\{.*|\$\(.*|\$[A-Z_]+|\$[a-z_]+|%\(?\w*\)?s|%\w+%"
    r"|(?i:(?:your|my|the|insert|enter|replace)[_ -].*(?:here|key|token|password|secret)|.*x{6}.*)"
)
_CODE = re.compile(
    r"[A-Za-z_][A-Za-z_.]*(?:\d\d)?(?:\.\w+)*[(\[](?:[\"'].*|[A-Za-z_.,=()\[\]]*)"  # A call or index.
    r"|[a-z_]+(?:\.[A-Za-z_]+)+|[A-Z]+(?:_[A-Z]+)+|_*[a-z]+(?:_[a-z]+)+"  # A name.
    r"|[\[{(]+(?:[\"'].*)?"  # The start of a list or an object.
    r"|(?i:[a-z]*(?:password|passwd|secret|token|key))|(?:https?://|~?\.{0,2}/[a-z]+/|[A-Z]:\\).*"
)
_TERM = re.compile(
    r"(?i:\d+-?(?:[a-z]+-)?(?:char|digit|bit|byte|day|letter|word|factor|time)[a-z-]*|\d+(?:st|nd|rd|th)"
    r"|(?:sha|aes|md|utf|base|rsa|argon|pbkdf|oauth|wpa|ipv|win|windows|ios|v)-?[\d.]+(?:id|-\w+)?"
    r"|1password|office365|\d{4}-\d\d-\d\d|\d+[.:/-]\d+(?:[.:/]\d+)?|[^@\s]+@[a-z0-9.-]+\.[a-z]{2,})"
)
_WORDS = re.compile(
    r"[(*_\"']*[^\W\d_][a-z\u00df-\u024f]*(?:[-/'.][A-Za-z][a-z]*)*[-!?:)*_\"']*|[A-Z]+s?"
)
_CAMEL_CASE = re.compile(r"[a-z]*(?:[A-Z][a-z]{2,}|[A-Z]{2,4})+")
_WORDY_PART = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_NAME_PART = re.compile(r"[A-Za-z]+\d{0,2}|v?\d{1,4}")
_SEPARATOR = re.compile("[-_./:]")


def is_stand_in(value: str) -> bool:
    return _STAND_IN.fullmatch(value) is not None


def is_code(value: str) -> bool:
    return _CODE.fullmatch(value) is not None


def is_word(value: str) -> bool:
    return _WORDS.fullmatch(value) is not None


def is_password_like(value: str) -> bool:
    """Something that nobody would write in a sentence, unless it were the password."""
    if len(value) < 5 or is_word(value) or is_code(value) or _TERM.fullmatch(value):
        return False
    return not _CAMEL_CASE.fullmatch(value) and any(map(str.isalnum, value))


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
    return sum(map(len, _WORDY_PART.findall(value))) < 0.8 * len(value)

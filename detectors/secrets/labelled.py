"""Values introduced by a word such as "password" or "token", or by their key."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from memsieve.detectors.folding import UNSPACED
from memsieve.detectors.offsets import Span
from memsieve.detectors.secrets import shapes
from memsieve.detectors.text import Text, fold
from memsieve.detectors.wordlists import read_wordlists


class Label(NamedTuple):
    word: str
    kind: str
    """The name of its list in labels.yaml."""

    @property
    def type(self) -> str:
        return "api_key" if self.kind.endswith("key") else "password"


class _Tie(IntEnum):
    """How firmly a value is tied to its label: the looser, the more it must look the part."""

    LOOSE = 0
    STATED = 1
    ASSIGNED = 2


_LISTS = read_wordlists("memsieve.detectors.secrets")
LABELS = [
    Label(word, kind)
    for kind in ("password", "code", "key", "weak password", "weak key")
    for word in _LISTS[kind]
]
_LABEL_WORDS = tuple(label.word for label in LABELS)
_GRAMMAR = frozenset(_LISTS["grammar"])
_DESCRIPTIONS = frozenset(_LISTS["description"])
_NO_PASSWORDS = _DESCRIPTIONS - {"password", "secret"}  # In quotes, these two are meant.
_SUBJECTS = frozenset(_LISTS["subject"])
_PUBLIC = tuple(_LISTS["public"])

_LONGEST_KEY_NAME = 64
_LONGEST_KEY = 8192


def _any_of(words: list[str]) -> str:
    return "|".join(
        word if re.match(f"[{UNSPACED}]", word) else rf"(?<= ){word}(?=[ :])"
        for word in sorted(words, key=len, reverse=True)
    )


# The ways from a label to its value, on folded text.
_ASSIGNED = re.compile(
    r"""\d?(?:\\?["'`]\]?|\*\*)? {0,24}(?:=>|:=|->|[:=](?!=)|(?<= )[-|](?= ))"""
    r"(?:\*\*(?= ))?[ \t]{0,24}(?:\r?\n(?=\S{1,256} *\r?$))?|>(?=[^<\s]{1,256}</)",
    re.MULTILINE,
)
_STATED = re.compile(rf"(?: ?(?:{_any_of(_LISTS['copula'])})|'s)(?: ?:)? ?")
_FOLLOWING = re.compile(rf"[ \t]{{1,4}}|(?<=[{UNSPACED}])")
_JOINTS = ((_ASSIGNED, _Tie.ASSIGNED), (_STATED, _Tie.STATED), (_FOLLOWING, _Tie.LOOSE))
_LATER = re.compile(
    r"(?![_-])(?P<between>(?:[^\n.!?。,;:=\[*]|\.(?=\w)){1,48}?)"
    rf"(?:(?:{_any_of(_LISTS['copula'] + _LISTS['link'])})(?: ?:)?|:(?= )) ?"
)
_VALUE_FIRST = re.compile(rf"([^\s{UNSPACED}]+)(?: is (?:my|our|the) (?:\w+ )?|是我的)$")
_IN_PLACEHOLDER = re.compile(r"\[[A-Z_]*$")

_QUOTED = re.compile(
    r'\\"(.{1,256}?)\\"|"((?:[^"\\\n]|\\.){1,256})"'
    r"|'([^'\n]{1,256})'|`([^`\n]{1,256})`|[「『“‘](.{1,256}?)[」』”’]"
)
# An unquoted value ends at a space, or where a query, connection string or tag goes on.
_BARE = re.compile(
    "(?!,)"
    rf"""(?:(?![&;,][A-Za-z_ ]{{2,24}}=|</|\\[nr"]|["'][,;)}}\]])[^\s。、{UNSPACED}]){{1,256}}"""
)
_KEY = re.compile(
    r"(?:(?:Bearer|Token|Basic) )?([\w+/~-][\w+/.~:|%-]{6,}[\w+/~-]={0,2})(?![(\[\w=])", re.ASCII
)
_CODE = re.compile(r"(?:[0-9]{3}[ -][0-9]{3}|[0-9]{3,8})(?![0-9A-Za-z]|[.,/:-][0-9])")
_PHRASE = re.compile(r"[a-z]{2,12}(?: [a-z]{2,12}){3,23}(?= *(?:[.\n]|$))")
_CLAUSE_END = re.compile(rf"""[!"']* *(?:[.,;。\r\n&()}}<{UNSPACED}]|$)| (?:and|but|for|on) """)
_PARTICIPLE = re.compile(r".{3,}(?:ed|ing|ly|ble)")
_UUID_OR_WALLET = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|0x[0-9a-fA-F]{40}")
_OPENER = re.compile(r"[({\[]")


def find_beside(text: Text, label: Label, end: int) -> Span | None:
    """The secret that the label ending at `end` stands for, in `text.clean`."""
    clean, folded = text.clean, text.folded
    start = end - len(label.word)
    if not _stands_alone(clean, folded, label, start):
        return None
    for joint, tie in _JOINTS:
        match = joint.match(folded, end)
        if match and (span := _value(clean, label, match.end(), tie)):
            return span
    if label.kind.startswith("weak") and label.word != "token":
        return None
    later = _LATER.match(folded, end)
    if later and _SUBJECTS.isdisjoint(later["between"].split()[-1:]):
        return _value(clean, label, later.end(), _Tie.LOOSE)
    first = max(start - 64, 0)
    if label.kind == "password" and (" is " in folded[first:start] or not label.word.isascii()):
        stated = _VALUE_FIRST.search(clean, first, start)
        return stated and _value(clean, label, stated.start(), _Tie.LOOSE)
    return None


def _spellings(key: str) -> tuple[str, str]:
    """The end of a JSON key, less any number: with its case, and folded."""
    name = key[-_LONGEST_KEY_NAME:].rstrip("0123456789_")
    return (name, name.lower()) if name.isascii() else (fold(name),) * 2


def may_be_label(key: str) -> bool:
    return bool(key) and _spellings(key)[1].endswith(_LABEL_WORDS)


def find_under_key(text: Text) -> Iterator[tuple[Label, Span]]:
    """The whole string, if the JSON key that holds it says that it is a secret."""
    name, folded = _spellings(text.name)
    value = text.clean.strip()
    start = text.clean.find(value)
    if not value or shapes.is_stand_in(value):
        return
    for label in LABELS:
        if not folded.endswith(label.word):
            continue
        if not _stands_alone(name, folded, label, len(folded) - len(label.word)):
            continue
        if label.kind == "password" or (label.kind == "key" and " " not in value):
            if fold(value) not in _NO_PASSWORDS:
                yield label, (start, start + len(value))
        elif span := _value(text.clean, label, start, _Tie.ASSIGNED):
            yield label, span
        return


def _stands_alone(clean: str, folded: str, label: Label, start: int) -> bool:
    """Not part of "monkey" or "secretary", of a placeholder, or of a public thing's name."""
    end = start + len(label.word)
    if label.word.isascii() and "a" <= folded[end : end + 1] <= "z":
        return False
    if clean[start:end].isupper() and _IN_PLACEHOLDER.search(clean, max(start - 16, 0), start):
        return False
    if label.kind in ("password", "key") and len(label.word) > 5:
        return True
    before = folded[max(start - 16, 0) : start]
    hump = clean[start].isupper() and clean[start - 1 : start].islower()
    if label.word.isascii() and "a" <= before[-1:] <= "z" and not hump:
        return False
    return not (label.kind == "weak key" and before.rstrip(" _-").endswith(_PUBLIC))


def _value(clean: str, label: Label, start: int, tie: _Tie) -> Span | None:
    quoted = _QUOTED.match(clean, start)
    if quoted:
        start = quoted.start(quoted.lastindex or 0)
    if label.kind == "code":
        code = _CODE.match(clean, start)
        # With three digits, a pin is more likely one of a chip's.
        return code.span() if code and (len(code[0]) > 3 or label.word != "pin") else None
    if label.type == "api_key":
        key = _key(clean, label, start, tie)
        # What is assigned to a secret may be as short as a password.
        if key or label.kind != "key" or tie is not _Tie.ASSIGNED:
            return key
    if not quoted:
        return _bare_password(clean, label, start, tie)
    value = quoted[quoted.lastindex or 0]
    if label.kind == "password" and tie:
        meant = len(value) > 2 and fold(value) not in _NO_PASSWORDS
    else:
        meant = " " not in value and shapes.is_password_like(value)
    return (start, start + len(value)) if meant and not shapes.is_stand_in(value) else None


def _key(clean: str, label: Label, start: int, tie: _Tie) -> Span | None:
    key = _KEY.match(clean, start, start + _LONGEST_KEY)
    if not key:
        return None
    value = key[1]
    if label.kind == "weak key":
        if len(value) < 16 or (label.word != "token" and _UUID_OR_WALLET.fullmatch(value)):
            return None
        is_path = value.count("/") + value.count(":") > len(value) / 12
        if is_path or value.isdigit():
            return None
    elif len(value) < (8 if tie else 12):
        return None
    if shapes.is_stand_in(value) or shapes.is_code(value) or not shapes.is_random(value):
        return None
    return key.span(1)


def _bare_password(clean: str, label: Label, start: int, tie: _Tie) -> Span | None:
    bare = _BARE.match(clean, start)
    if not bare or shapes.is_stand_in(bare[0]):
        return None
    value = bare[0].rstrip(".,;:\"'`")
    closes_earlier_bracket = (
        value.endswith((")", "}", "]"))
        and not _OPENER.search(value)
        and _OPENER.search(clean, max(start - 80, 0), start)
    )
    if closes_earlier_bracket:
        value = value[:-1]
    end = start + len(value)
    if shapes.is_stand_in(value):
        return None
    if shapes.is_password_like(value):
        return start, end
    if value.isdigit() and len(value) == 4 and (tie or not label.word.isascii()):
        return start, end
    return _plain_words(clean, label, start, end) if tie and label.kind == "password" else None


def _plain_words(clean: str, label: Label, start: int, end: int) -> Span | None:
    phrase = _PHRASE.match(clean, start)
    # Only in English is there a list to tell a passphrase from a sentence by.
    if phrase and label.word.endswith(("password", "phrase")):
        return None if _GRAMMAR.intersection(phrase[0].split()) else phrase.span()
    value = clean[start:end]
    if clean[start - 1] == "=" and clean[max(start - 4, 0) : start].isupper() and value.islower():
        # In an environment file, whatever is set is meant.
        return (start, end) if value not in ("true", "false") else None
    word = fold(value).rstrip("!")
    if len(word) < 4 or word in _DESCRIPTIONS or word in _GRAMMAR or _PARTICIPLE.fullmatch(word):
        return None
    if shapes.is_code(value) or value.endswith("?"):
        return None
    # A word is the password only if nothing more is said: not in "is kept in the vault".
    return (start, end) if clean[start - 1] == "=" or _CLAUSE_END.match(clean, end) else None

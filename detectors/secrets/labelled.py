"""Values introduced by a word such as "password" or "token", or by their key."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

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


_LISTS = read_wordlists("memsieve.detectors.secrets")
LABELS = [
    Label(word, kind)
    for kind in ("password", "code", "key", "weak password", "weak key")
    for word in _LISTS[kind]
]
_LABEL_WORDS = tuple(label.word for label in LABELS)
_DESCRIPTIONS = frozenset(_LISTS["description"])
_GRAMMAR = frozenset(_LISTS["grammar"])
_SUBJECTS = frozenset(_LISTS["subject"])
_LETTERS = frozenset(string.ascii_lowercase)
_PUBLIC = tuple(_LISTS["public"])

_LONGEST_KEY_NAME = 64
_UNSPACED = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af"
_COPULA = "|".join(
    word if re.match(f"[{_UNSPACED}]", word) else rf"(?<= ){word}(?=[ :])"
    for word in sorted(_LISTS["copula"], key=len, reverse=True)
)
_SIGN = r"(?:=>|:=|->|[:=](?!=)|(?<= )[-|](?= ))"
# The ways from a label to its value, on folded text, the most direct first.
_ASSIGNED = re.compile(
    rf"""\d?(?:\\?["'`]\]?|\*\*)? {{0,24}}{_SIGN}(?:\*\*(?= ))?[ \t]{{0,24}}(?:\r?\n(?=\S+\s*$))?|>(?=[^<\s]+</)""",
    re.M,
)
_STATED = re.compile(rf"(?: ?(?:{_COPULA})|'s)(?: ?:)? ?")
_FOLLOWING = re.compile(rf"[ \t]{{1,4}}|(?<=[{_UNSPACED}])")
_LATER = re.compile(
    rf"(?![a-z_-])(?P<between>(?:[^\n.!?。,;:=\[*]|\.(?=\w)){{1,48}}?)"
    rf"(?:(?:{_COPULA})(?: ?:)?|:(?= )) ?"
)

_QUOTED = re.compile(
    r"""\\"(.{1,256}?)\\"|"((?:[^"\\\n]|\\.){1,256})"|'([^'\n]{1,256})'|`([^`\n]{1,256})`|[「『](.{1,256}?)[」』]"""
)
# An unquoted value ends at a space, or where a query, connection string or tag goes on.
_BARE = re.compile(
    rf"""(?:(?![&;,][A-Za-z_ ]{{2,24}}=|</|\\[nr"]|["'][,;)}}\]])[^\s{_UNSPACED}]){{1,256}}"""
)
_KEY = re.compile(
    r"(?:(?:Bearer|Token|Basic) )?([A-Za-z0-9+/_~-][A-Za-z0-9+/_.~:|%-]{6,}[A-Za-z0-9+/_~-]={0,2})(?![(\[\w=])",
    re.ASCII,
)
_CODE = re.compile(r"(?:[0-9]{3}[ -][0-9]{3}|[0-9]{3,8})(?![0-9A-Za-z]|[.,/:-][0-9])")
_PHRASE = re.compile(r"[a-z]{2,12}(?: [a-z]{2,12}){3,23}(?= *(?:[.\n]|$))")
_CLAUSE_END = re.compile(r"""[!"']* *(?:[.,;。\r\n&)}<]|$)| (?:and|but|for|on) """)
_PARTICIPLE = re.compile(r".{3,}(?:ed|ing|ly|ble)")
_UUID_OR_HASH = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|0x[0-9a-fA-F]{40}")


def find_after(text: Text, label: Label, end: int) -> Span | None:
    """The secret that the label ending at `end` introduces, in `text.clean`."""
    start = end - len(label.word)
    if text.folded[end : end + 1] in _LETTERS and label.word.isascii():  # "secretary", "tokenizer"
        return None
    if not _stands_alone(text.clean, text.folded, label, start):
        return None
    for joint in (_ASSIGNED, _STATED, _FOLLOWING):
        match = joint.match(text.folded, end)
        if match and (span := _value(text.clean, label, match.end(), joint)):
            return span
    if label.kind.startswith("weak") and label.word != "token":
        return None
    later = _LATER.match(text.folded, end)
    if later and _SUBJECTS.isdisjoint(later["between"].split()[-1:]):
        return _value(text.clean, label, later.end(), _LATER)
    return None


def find_under_key(text: Text) -> Iterator[tuple[Label, Span]]:
    """The whole string, if the JSON key that holds it says that it is a secret."""
    name = text.name[-_LONGEST_KEY_NAME:].rstrip("0123456789_")
    folded = name.lower() if name.isascii() else (name := fold(name))
    if not folded.endswith(_LABEL_WORDS):
        return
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
            if fold(value) not in _DESCRIPTIONS - {"password", "secret"}:
                yield label, (start, start + len(value))
        elif span := _value(text.clean, label, start, _ASSIGNED):
            yield label, span
        return


def _stands_alone(clean: str, folded: str, label: Label, start: int) -> bool:
    """Not the end of "monkey" or "compass", nor part of a placeholder or a public thing's name."""
    before = folded[max(start - 16, 0) : start]
    end = start + len(label.word)
    if clean[start:end].isupper() and re.search(r"\[[a-z_]*$", before):
        return False
    if label.kind in ("password", "key") and len(label.word) > 5:
        return True
    hump = clean[start].isupper() and clean[start - 1 : start].islower()
    if before[-1:].isascii() and before[-1:].isalpha() and label.word.isascii() and not hump:
        return False
    return not (label.kind == "weak key" and before.rstrip(" _-").endswith(_PUBLIC))


def _value(clean: str, label: Label, start: int, joint: re.Pattern[str]) -> Span | None:
    quoted = _QUOTED.match(clean, start)
    if quoted:
        start = quoted.start(quoted.lastindex or 0)
    if label.kind == "code":
        code = _CODE.match(clean, start)
        # With three digits, a pin is more likely one of a chip's.
        return code.span() if code and (len(code[0]) > 3 or label.word != "pin") else None
    if label.type == "api_key":
        key = _key(clean, label, start, direct=joint in (_ASSIGNED, _STATED))
        # What is assigned to a secret may be as short as a password.
        if key or label.kind != "key" or joint is not _ASSIGNED:
            return key
    if quoted:
        value = quoted[quoted.lastindex or 0]
        direct = label.kind == "password" and joint is not _FOLLOWING
        plausible = direct and len(value) > 2 and fold(value) not in _DESCRIPTIONS - {"secret"}
        if shapes.is_stand_in(value) or not (plausible or shapes.is_password_like(value)):
            return None
        return start, start + len(value)
    return _bare_password(clean, label, start, joint)


def _key(clean: str, label: Label, start: int, *, direct: bool) -> Span | None:
    # The bound keeps a long run with a label every few characters from being read for each one.
    key = _KEY.match(clean, start, start + 8192)
    if not key:
        return None
    value = key[1]
    if label.kind == "weak key":
        if len(value) < 16 or (label.word != "token" and _UUID_OR_HASH.fullmatch(value)):
            return None
        if value.count("/") + value.count(":") > len(value) / 12 or value.isdigit():
            return None
    elif len(value) < (8 if direct else 16):
        return None
    if shapes.is_stand_in(value) or shapes.is_code(value) or not shapes.is_random(value):
        return None
    return key.span(1)


def _bare_password(clean: str, label: Label, start: int, joint: re.Pattern[str]) -> Span | None:
    bare = _BARE.match(clean, start)
    if not bare or shapes.is_stand_in(bare[0]):
        return None
    value = bare[0].rstrip(".,;:\"'`")
    if value.endswith((")", "}", "]")) and not any(opener in value for opener in "({["):
        # It may close a bracket that was opened before the label.
        if any(opener in clean[max(start - 80, 0) : start] for opener in "({["):
            value = value[:-1]
    end = start + len(value)
    if shapes.is_stand_in(value):
        return None
    if shapes.is_password_like(value):
        return start, end
    direct = joint in (_ASSIGNED, _STATED)
    if value.isdigit() and len(value) == 4 and (direct or not label.word.isascii()):
        return start, end
    if label.kind != "password" or not direct:
        return None
    phrase = _PHRASE.match(clean, start)
    if phrase and label.word.startswith(("pass", "seed", "recovery")) and label.word != "passwort":
        return None if _GRAMMAR.intersection(phrase[0].split()) else phrase.span()
    # A plain word is the password only if nothing more is said: not in "is stored in the vault".
    word = fold(value).rstrip("!?")
    if len(word) < 4 or word in _DESCRIPTIONS or word in _GRAMMAR or _PARTICIPLE.fullmatch(word):
        return None
    if shapes.is_code(value) or value.endswith("?"):
        return None
    return (start, end) if clean[start - 1] == "=" or _CLAUSE_END.match(clean, end) else None

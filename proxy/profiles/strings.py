"""Every string in a JSON value, keys included, and the way to put changed ones back."""

import re
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.profiles.profile import Profile, Use
from memsieve.proxy.profiles.subjects import named_by
from memsieve.rules.operation import Field

_SMALLEST_SECRET = 1000
"""A PIN or a card can be sent as a JSON number. Redacted, it becomes 0 and so stays a number."""

# Ids are never redacted, and one of hex digits alone has no room for an instruction. It may
# be a card's number, though.
_is_hex = re.compile(r"(?![2-6][0-9-]{13,22}\Z)[0-9a-f-]{1,40}").fullmatch
_is_wordless = re.compile(
    r"\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-][\d:]+)?|[0-9a-f]{32,128}|[A-Za-z0-9+/]{256,}={0,2}", re.A
).fullmatch
_is_token = re.compile(r"[\w+/=:.-]+", re.A).fullmatch
"""Such as a cursor or a short vector, which is screened but must not be rewritten."""
_OPERATORS = frozenset(
    prefix + name
    for name in ("eq", "ne", "not_eq", "in", "nin", "any", "all", "contains", "icontains")
    for prefix in ("", "$")
)
"""Any other object under a subject key is no filter on subjects, but free text."""
# The generated constructor is a Python function, and this runs for each string of each message.
_field = partial(tuple.__new__, Field)
_PLAIN, _ID, _EXEMPT, _SUBJECT = Use


class Strings:
    """Collects one item's fields, and the subjects named anywhere in it."""

    __slots__ = (
        "_max_depth",
        "_profile",
        "_skip",
        "_splits",
        "fields",
        "mentions",
        "skipped",
        "slots",
    )

    def __init__(self, profile: Profile, max_depth: int, skip: Collection[tuple[int, Any]]) -> None:
        """`skip` holds places, as (id of container, key), that belong to other items."""
        self.fields: list[Field] = []
        self.mentions: list[tuple[str, Any]] = []
        """The type of subject that each subject key names, and its value."""
        self.skipped: list[tuple[int, Any]] = []
        self.slots: list[tuple[Any, Any, bool]] = []
        self._splits: tuple[tuple[Any, Any, list[str]], ...] = ()
        self._profile = profile
        self._max_depth = max_depth
        self._skip = skip

    def add(self, container: Any, key: Any, name: str, depth: int, *, fixed: bool = False) -> None:
        """Collect from an item or a part of a message, the level of `ids` and `exempt`."""
        if type(container[key]) is dict:
            self._object(container[key], fixed, depth + 1, top=True)
        else:
            self._value(container, key, name, fixed, depth)

    def subjects(self) -> list[str]:
        return [subject for kind, value in self.mentions for subject in named_by(kind, value)]

    def split_quotes(self, prompts: Collection[str]) -> None:
        """Make a field of each memory that a prompt quotes, and of each piece in between."""
        for name, (opening, closing) in self._profile.spec.quotes.items():
            quoted = f"(?s)(?<={re.escape(opening)})(.*?)(?={re.escape(closing)}|\\Z)"
            for index, field in enumerate(self.fields.copy()):
                if field.name in prompts and opening in field.text:
                    pieces = re.split(quoted, field.text)
                    self._splits = ((*self.slots[index][:2], pieces), *self._splits)
                    self.fields[index] = field._replace(text=pieces[0])
                    self.slots[index] = pieces, 0, False
                    for n in range(1, len(pieces)):
                        under = name if n % 2 else field.name
                        self.fields.append(Field(pieces[n], under, field.fixed))
                        self.slots.append((pieces, n, False))

    def rewrite(self, texts: Mapping[int, str]) -> None:
        """Put new texts in place of the fields with those indexes."""
        renames: dict[int, tuple[dict[str, Any], dict[str, str]]] = {}
        for index, text in texts.items():
            self.fields[index] = self.fields[index]._replace(text=text)
            container, key, is_key = self.slots[index]
            if is_key:
                renames.setdefault(id(container), (container, {}))[1][key] = text
            else:
                container[key] = text if type(container[key]) is str else 0
        for container, key, pieces in self._splits:
            container[key] = "".join(pieces)
        if renames:
            # What has been redacted may be rewritten again, when it is withheld.
            moved = {identity: _rename(*rename) for identity, rename in renames.items()}
            self.slots = [
                (container, moved.get(id(container), {}).get(key, key), is_key)
                for container, key, is_key in self.slots
            ]

    def _value(self, container: Any, key: Any, name: str, fixed: bool, depth: int) -> None:
        if self._skip and (id(container), key) in self._skip:
            self.skipped.append((id(container), key))
            return
        value = container[key]
        if type(value) is str or (type(value) is int and value >= _SMALLEST_SECRET):
            self.fields.append(_field((str(value), name, fixed)))
            self.slots.append((container, key, False))
        elif type(value) is dict:
            self._object(value, fixed, depth + 1, top=False)
        elif type(value) is list:
            if depth >= self._max_depth:
                raise self._too_deep()
            for index, element in enumerate(value):
                if type(element) is not float:
                    self._value(value, index, name, fixed, depth + 1)

    def _object(self, value: dict[str, Any], fixed: bool, depth: int, top: bool) -> None:
        if depth > self._max_depth:
            raise self._too_deep()
        profile = self._profile
        for key, member in value.items():
            if (use := profile.vocabulary.get(key)) is None:
                # The key under which an item is filed is its id.
                self.fields.append(_field((key, "", fixed or (id(value), key) in self._skip)))
                self.slots.append((value, key, True))
                # Go's JSON decoder, for one, reads `User_ID` as `user_id`.
                use = _SUBJECT if key.casefold() in profile.subject_keys else _PLAIN
            if member is None:
                continue
            keep = fixed
            if use is _SUBJECT:
                self.mentions.append((profile.subject_keys[key.casefold()], member))
                keep = fixed or type(member) is not dict or _OPERATORS.issuperset(member)
            elif top and use is _ID:
                if type(member) is str and _is_hex(member):
                    continue
                keep = True
            elif top and use is _EXEMPT:
                if _holds_no_words(member):
                    continue
                keep = fixed or (type(member) is str and bool(_is_token(member)))
            if member and type(member) is not float:
                self._value(value, key, key, keep, depth)

    def _too_deep(self) -> Refusal:
        return Refusal(400, "too_deep", f"the JSON is nested past the limit of {self._max_depth}")


def _holds_no_words(value: Any) -> bool:
    """An exempt key is trusted only as far as its value is a hash, a time or a vector."""
    if type(value) is str:
        return bool(_is_wordless(value))
    return type(value) is list and set(map(type, value)) <= {float, int}


def _rename(container: dict[str, Any], names: dict[str, str]) -> dict[str, str]:
    """Rename keys in order. Two addresses must not collapse into one `[EMAIL]` key."""
    members = list(container.items())
    taken = container.keys() - names.keys()
    container.clear()
    copies: dict[str, int] = {}
    given = {}
    for old, member in members:
        if (key := old) in names:
            key = wanted = names[old]
            while key in taken:
                copies[wanted] = copies.get(wanted, 1) + 1
                key = f"{wanted} ({copies[wanted]})"
            taken.add(key)
            given[old] = key
        container[key] = member
    return given

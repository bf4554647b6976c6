"""Tests on an item's context: who is doing what, where."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import translate

from msgspec import Struct

from memsieve.detectors.text import fold
from memsieve.rules.operation import Channel, Item, Kind, Operation


class Globs:
    """Names in which `*` stands for any text and `?` for one character."""

    __slots__ = ("_exact", "_wild", "prefixes")

    def __init__(self, globs: Iterable[str]) -> None:
        globs = set(globs)
        wild = {glob for glob in globs if "*" in glob or "?" in glob}
        self._exact = globs - wild
        self.prefixes = {re.split("[*?]", glob)[0] for glob in globs}
        # fnmatch's translation does not backtrack over stars.
        source = "|".join(translate(glob.replace("[", "[[]")) for glob in wild)
        self._wild = re.compile(source).match if wild else None

    def __contains__(self, name: str) -> bool:
        return name in self._exact or (self._wild is not None and self._wild(name) is not None)


def plain(name: str) -> str:
    """A partition, key, field or route as it is compared, so that `Rules ` is `rules`."""
    return (name.lower() if name.isascii() else fold(name)).strip()


class Context(Struct, frozen=True):
    kind: Kind
    channel: Channel
    principal: str
    route: str
    subjects: tuple[str, ...]
    partition: str | None
    key: str | None
    subpartitions: tuple[str, ...] = ()

    @classmethod
    def of(cls, operation: Operation, item: Item) -> Context:
        return cls(
            operation.kind,
            item.channel,
            operation.principal,
            plain(operation.route),
            item.subjects,
            item.partition and plain(item.partition),
            item.key and plain(item.key),
            item.subpartitions and tuple(map(plain, item.subpartitions)),
        )


@dataclass(frozen=True, slots=True)
class Condition:
    """Holds when each of its parts does. A part that is None asks for nothing."""

    kinds: frozenset[Kind]
    channels: frozenset[Channel]
    principal: Globs | None
    route: Globs | None
    subject: Globs | None
    partition: Globs | None
    key: Globs | None
    field: Globs | None
    every_subject: bool
    """Set for an exception, which a caller must not earn by naming one more subject, or one more
    subpartition."""

    def holds(self, context: Context, field: str) -> bool:
        if not (
            context.kind in self.kinds
            and context.channel in self.channels
            and (self.partition is None or self._lies_in(context, self.partition))
            and (self.key is None or _among(context.key, self.key))
            and (self.principal is None or context.principal in self.principal)
            and (self.route is None or context.route in self.route)
            and (self.field is None or plain(field) in self.field)
        ):
            return False
        if self.subject is None:
            return True
        fits = [subject in self.subject for subject in context.subjects]
        return any(fits) and (all(fits) or not self.every_subject)

    def _lies_in(self, context: Context, partitions: Globs) -> bool:
        return _among(context.partition, partitions) or (
            not self.every_subject and any(name in partitions for name in context.subpartitions)
        )

    def may_hold(self, kind: Kind, has_partition: bool, has_key: bool) -> bool:
        return (
            kind in self.kinds
            and (has_partition or self.partition is None)
            and (has_key or self.key is None)
        )


def _among(name: str | None, globs: Globs) -> bool:
    return name is not None and name in globs

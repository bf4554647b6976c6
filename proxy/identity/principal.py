"""A caller, and the subjects it may read and write."""

from collections.abc import Iterable
from dataclasses import dataclass

from memsieve.rules.operation import Channel


class Scopes:
    """Subjects such as `user:alice`. A `*` at the end of one stands for any rest."""

    __slots__ = ("exact", "patterns", "prefixes", "types", "unlimited")

    def __init__(self, patterns: Iterable[str] = (), unfilled: Iterable[str] = ()) -> None:
        """`unfilled` patterns grant nothing, but their types of subject are still checked."""
        self.patterns = tuple(patterns)
        self.exact = frozenset(p for p in self.patterns if not p.endswith("*"))
        self.prefixes = tuple(p[:-1] for p in self.patterns if p.endswith("*"))
        self.types = frozenset(p.partition(":")[0] for p in (*self.patterns, *unfilled))
        self.unlimited = "" in self.prefixes

    def __contains__(self, subject: str) -> bool:
        return subject in self.exact or subject.startswith(self.prefixes)

    def __repr__(self) -> str:
        return f"Scopes({list(self.patterns)})"


@dataclass(frozen=True, slots=True)
class Principal:
    name: str
    read: Scopes
    write: Scopes
    channel: Channel = Channel.USER
    tenant: str = "default"
    admin: bool = False
    """May call a backend's destructive routes, such as `/reset`; not the admin port."""
    rate_limit: float | None = None
    """Requests a second."""


EVERYTHING = Scopes(["*"])

LOCAL = Principal("local", read=EVERYTHING, write=EVERYTHING)
"""Whoever calls over loopback while no principals are configured."""

ANONYMOUS = Principal("anonymous", read=Scopes(), write=Scopes())
"""What the log calls a caller who was refused before being identified."""

"""The Python API: screen one text in-process, with the rules that the proxy would apply."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memsieve.rules.errors import remedy
from memsieve.rules.operation import Channel, Field, Item, Kind, Operation
from memsieve.rules.policy import Policy
from memsieve.rules.verdict import Action, Match

# An enum's own look-up by value costs as much as the rest of `screen`.
_CHANNELS = {channel.value: channel for channel in Channel}
_KINDS = {kind.value: kind for kind in Kind}


class Screening(NamedTuple):
    action: Action
    """Equal to "allow", "redact", "quarantine" or "block"."""
    text: str
    """The text after redaction, whatever the action."""
    findings: Sequence[Match]
    """The rules that fired. Offsets count characters of the text that was passed in."""
    would_be: Action
    """The action, had no rule been in observe mode."""


class Firewall:
    """Does no I/O once loaded, and keeps no log. Threads can share one."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    @classmethod
    def load(cls, *sources: str | Path, pseudonym_key: bytes | None = None) -> Firewall:
        """Load packs by name and policy files by path; with none, the default pack."""
        return cls(Policy.load(sources or ("default",), pseudonym_key=pseudonym_key))

    def screen(
        self,
        text: str,
        channel: str = "user",
        *,
        operation: str = "write",
        principal: str = "local",
        subject: str | None = None,
        partition: str | None = None,
        key: str | None = None,
        field: str = "",
    ) -> Screening:
        """Decide on one text. If a detector fails this raises DetectorFailure: never allows."""
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {type(text).__name__}")
        if channel not in _CHANNELS:
            raise ValueError(f'unknown channel "{channel}"; {remedy(str(channel), _CHANNELS)}')
        if operation not in _KINDS:
            raise ValueError(f'unknown operation "{operation}"; {remedy(str(operation), _KINDS)}')
        subjects = (subject,) if subject else ()
        item = Item((Field(text, field),), _CHANNELS[channel], subjects, None, partition, key)
        [verdict] = self.policy.decide(Operation(_KINDS[operation], (item,), principal)).items
        action, would_be, matches, redacted = verdict
        return Screening(action, redacted.get(0, text), list(matches), would_be)

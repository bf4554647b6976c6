"""Errors that are the user's to fix. Each message says where, what and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES_SHOWN = 24


class UserError(Exception):
    """Bad input, reported as one line and never as a traceback."""


class ConfigError(UserError):
    """A policy, config or profile that cannot be used."""


def remedy(wrong: str, choices: Iterable[str]) -> str:
    """What to write in place of `wrong`: the near miss if there is one, else the choices."""
    choices = list(choices)
    if close := get_close_matches(wrong[:100].lower(), choices, n=1, cutoff=0.75):
        return f'did you mean "{close[0]}"?'
    if not choices:
        return "none is defined"
    if len(choices) > _MOST_CHOICES_SHOWN:
        return f"use one of {', '.join(choices[:_MOST_CHOICES_SHOWN])}, ..."
    *others, last = choices
    return f"use {', '.join(others)} or {last}" if others else f"use {last}"

"""Scopes from a token's claims. A claim can fill its place in a scope, but never widen it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import Any

_HOLE = re.compile(r"\{([^{}*\s]+)\}")
_MOST_SCOPES = 1000
_LONGEST_VALUE = 256

Claims = Mapping[str, Any]


def sample(template: str) -> str:
    """A scope that the template could yield. Raises ValueError if it could yield unsafe ones."""
    first, *others = literals = _HOLE.split(template)[::2]
    if any(brace in literal for literal in literals for brace in "{}"):
        raise ValueError(f'"{template}" has a stray brace; write a claim as {{sub}}')
    if others and ":" not in first:
        raise ValueError(f'"{template}" lets a claim choose the type; write it like "user:{{sub}}"')
    if "" in others[:-1] or any(text[:1] == "*" or text[:1].isalnum() for text in others):
        raise ValueError(
            f'in "{template}", one value could pass for another that starts like it;'
            ' put a separator after the claim, as in "team:{org}/*"'
        )
    return "x".join(literals)


def scopes(templates: Iterable[str], claims: Claims) -> list[str]:
    return [scope for one in templates for scope in islice(_fill(one, claims), _MOST_SCOPES)]


def values(claims: Claims, name: str) -> list[str]:
    """A claim's texts and whole numbers. `a.b` is a claim of that name, or else `b` within `a`."""
    found: Any = claims
    for step in [name] if name in claims else name.split("."):
        found = found.get(step) if isinstance(found, Mapping) else None
    members = found if isinstance(found, list) else [found]
    texts = (str(member) for member in members if type(member) in (str, int))
    return [text for text in texts if 0 < len(text) <= _LONGEST_VALUE and text.isprintable()]


def _fill(template: str, claims: Claims) -> Iterator[str]:
    first, *rest = _HOLE.split(template)
    choices = [
        # With the separator in it, `acme/sales` would pass for a part of `acme`.
        [value + after for value in values(claims, name) if {"*", after[:1]}.isdisjoint(value)]
        for name, after in zip(rest[::2], rest[1::2], strict=True)
    ]
    return (first + "".join(parts) for parts in product(*choices))

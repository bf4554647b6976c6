"""Whose memory a filter or an object is about.

An API's subject keys are ranked, as in `user_id`, `agent_id`, `run_id`. The first one present
names the *owner*; the others only narrow the owner's memories down.
"""

from collections.abc import Iterable, Mapping
from typing import Any

ANYONE = "*"
"""Stands for subjects that cannot be listed. Only an unlimited scope contains it."""

_EXACT_OPERATORS = frozenset({"eq", "$eq", "in", "$in", "any"})
_ALL_OF = ("AND", "$and")
_ANY_OF = ("OR", "$or")

Keys = Mapping[str, str]
"""Subject keys and the type of subject that each names, highest rank first."""


def named_by(kind: str, value: Any) -> list[str]:
    """The subjects that a subject key's value selects; `kind:*` where they cannot be listed."""
    if value is None or value == "":
        return []
    if type(value) in (str, int):
        return [f"{kind}:{value}"]
    if type(value) is dict and len(value) == 1 and _EXACT_OPERATORS.issuperset(value):
        (value,) = value.values()
    values = value if type(value) is list else [value]
    if values and all(type(one) in (str, int) and one != "" for one in values):
        return [f"{kind}:{one}" for one in values]
    return [f"{kind}:{ANYONE}"]


def owners_in(value: Any, keys: Keys) -> list[str]:
    """The owners named directly in an object."""
    if type(value) is dict:
        for key, kind in keys.items():
            if key in value and (owners := named_by(kind, value[key])):
                return owners
    return []


def owners_of_filter(tree: Any, keys: Keys) -> list[str]:
    """The owners to which a filter confines its matches; none if it can match anyone's."""
    if type(tree) is list:
        return highest_ranked((owners_of_filter(part, keys) for part in tree), keys)
    if type(tree) is not dict:
        return []
    bounds = [owners_in(tree, keys), *(owners_of_filter(tree.get(key), keys) for key in _ALL_OF)]
    for key in _ANY_OF:
        if type(tree.get(key)) is list:
            branches = [owners_of_filter(branch, keys) for branch in tree[key]]
            if all(branches):
                bounds.append([owner for branch in branches for owner in branch])
    return highest_ranked(bounds, keys)


def highest_ranked(bounds: Iterable[list[str]], keys: Keys) -> list[str]:
    """Of bounds that all hold at once, those that name the highest-ranked type of subject."""
    present = [bound for bound in bounds if bound]
    if len(present) > 1:
        for kind in keys.values():
            if best := [b for b in present if any(owner.startswith(f"{kind}:") for owner in b)]:
                present = best
                break
    return [owner for bound in present for owner in bound]

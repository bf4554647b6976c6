"""What the index knows a row by."""

from collections import defaultdict
from collections.abc import Sequence

from memsieve.proxy.audit.hashing import Hashes
from memsieve.proxy.audit.rows import Part, decode_detail
from memsieve.proxy.audit.schema import DECISIONS
from memsieve.proxy.db import Row

Name = tuple[str, ...]
"""A field and a value, with a `direction` between them if the field is an item's."""
Parts = Sequence[Sequence[Part | None]]

_TOP_BIT = -(2**63)


def direction(operation: str) -> str:
    """Part of an item's name, so that a memory's one write is found without its million reads."""
    return "read" if operation in ("read", "sql") else "write"


def term_of(hashes: Hashes, name: Name) -> int:
    """An item's two directions differ only in the top bit, so one look at the index finds both."""
    if len(name) == 2:
        return hashes.term(*name)
    field, way, value = name
    return hashes.term(field, value) ^ (_TOP_BIT if way == "read" else 0)


def names_of(log: str, rows: Sequence[Row], parts: Parts) -> dict[Name, list[int]]:
    """The positions of the rows that have each name."""
    found: dict[Name, list[int]] = defaultdict(list)
    for row, own_parts in zip(rows, parts, strict=True):
        position = row[0]
        if log == DECISIONS:
            principal, operation, action, rules, detail = row[5:10]
            detail = decode_detail(detail)
            found["principal", principal].append(position)
            found["action", action].append(position)
            found["tenant", detail.tenant].append(position)
            if detail.would_be:
                found["would be", detail.would_be.value].append(position)
        else:
            operation, _, action, rules, refusal = row[5:10]
            if rules or refusal:
                found["action", action].append(position)
        found["operation", operation].append(position)
        for rule in rules.split(",") if rules else ():
            found["rule", rule].append(position)
        way = direction(operation)
        for part in own_parts:
            if part is None:
                continue
            for subject in part.subjects:
                found["subject", subject].append(position)
            for item in part.items:
                if item.id is not None:
                    found["item", way, item.id].append(position)
                if item.fingerprint is not None:
                    found["fingerprint", way, item.fingerprint].append(position)
                if item.episode is not None:
                    found["episode", way, item.episode].append(position)
                for source in item.derived_from:
                    found["derived from", way, source].append(position)
    return found

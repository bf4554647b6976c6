"""Forgets a subject in the log, its index, the quarantine and the descriptions of sanctions.

Each step can be repeated, so an erasure that was interrupted is finished by running it again.
"""

import re
import secrets
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memsieve.proxy.audit import tallies
from memsieve.proxy.audit.chain import SPAN, Chain, amendment, genuine, select
from memsieve.proxy.audit.hashing import pack
from memsieve.proxy.audit.index import Index, Segment
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.notices import next_version
from memsieve.proxy.audit.rows import boxes, decode_detail, unseal
from memsieve.proxy.audit.schema import DECISIONS
from memsieve.proxy.audit.terms import Name, names_of
from memsieve.proxy.audit.vault import Opener
from memsieve.proxy.db import Connection, Row, marks, portions
from memsieve.proxy.incident.quarantine import Quarantine
from memsieve.proxy.incident.sanctions import principal_subject

# The `1` of user:1 says nothing of agent-1.
_SHORTEST_NAME_WITHIN_ANOTHER = 3


class Forgotten(NamedTuple):
    rows: int
    """Rows of the log that no longer identify the subject."""
    held: int
    """Items that were removed from the quarantine."""
    principals: list[str]
    """The new names of the principals that were named after the subject."""


def forget(ledger: Ledger, subject: str, tenant: str = "default") -> Forgotten:
    """When this returns, the raw files are clean. The caller logs the act, without the name."""
    index, quarantine = Index(ledger), Quarantine(ledger)
    index.catch_up()
    namesakes = dict(_namesakes(ledger, index, subject, tenant))
    owners = [(tenant, subject), *(("", principal_subject(name)) for name in namesakes)]
    with ledger.db.read() as c:
        keys = [key for owner in owners for key in ledger.vault.keys_of(c, *owner)]
    rows = _unindex(ledger, index, subject, keys)
    held = 0
    with ledger.db.write(lock=Quarantine.LOCK) as c:
        next_version(c)
        for owner in owners:
            # Read again: writers may have made more in the meantime.
            keys = ledger.vault.keys_of(c, *owner)
            held += quarantine.discard(c, keys)
            ledger.vault.destroy(c, keys)
            ledger.vault.disown(c, *owner, keys)
        for name, alias in namesakes.items():
            quarantine.rename(c, name, alias)
    ledger.notices.announce()
    if not namesakes:
        # SQLite has overwritten the keys in place. PostgreSQL keeps a row's old versions.
        ledger.db.scrub(*(["audit_keys"] if ledger.db.dialect == "postgresql" else []))
        return Forgotten(rows, held, [])
    index.catch_up()
    for name, alias in namesakes.items():
        _rename_in_log(ledger, index, name, alias)
    ledger.db.scrub("audit_keys", "quarantine", DECISIONS)
    for name, alias in namesakes.items():
        index.rename(name, alias)
    index.db.scrub("audit_tallies")
    return Forgotten(rows, held, [*namesakes.values()])


def _rows_named(ledger: Ledger, index: Index, name: Name) -> Iterator[tuple[Segment, list[Row]]]:
    segments = index.segments()
    for segment, positions in zip(segments, index.positions(segments, [[name]]), strict=True):
        for part in portions(positions, 500):
            with ledger.db.read() as c:
                rows = select(c, segment.log, f"position IN ({marks(part)}) ORDER BY 1", part)
            if rows:
                yield segment, rows


def _unindex(ledger: Ledger, index: Index, subject: str, keys: Sequence[int]) -> int:
    """Remove the terms that only these keys can account for, while the keys can still tell."""
    now, afterwards = Opener(ledger.vault), Opener(ledger.vault, without=keys)
    affected = 0
    for segment, rows in _rows_named(ledger, index, ("subject", subject)):
        with ledger.db.read() as c:
            before = names_of(segment.log, rows, unseal(c, now, rows))
            after = names_of(segment.log, rows, unseal(c, afterwards, rows))
        gone = {
            name: lost
            for name, positions in before.items()
            if (lost := set(positions).difference(after.get(name, ())))
        }
        index.remove(segment, gone)
        affected += len(gone.get(("subject", subject), ()))
    return affected


def _namesakes(
    ledger: Ledger, index: Index, subject: str, tenant: str
) -> Iterator[tuple[str, str]]:
    """Principals that have the subject's id as a word of their name, each with a new name."""
    id = subject.partition(":")[2] or subject
    words = r"[\W_]+".join(map(re.escape, re.findall(r"[^\W_]+", id))) or re.escape(id)
    if len(id) < _SHORTEST_NAME_WITHIN_ANOTHER and id.isascii():
        pattern = re.compile(rf"^(?:{re.escape(subject)}|{words})$", re.IGNORECASE)
    else:
        # Only ASCII bounds a word, since Chinese is written without spaces.
        pattern = re.compile(rf"(?<![a-z0-9]){words}(?![a-z0-9])", re.IGNORECASE)
    with index.db.read() as c:
        names = tallies.principals(c)
    for name in filter(pattern.search, names):
        alias = pattern.sub(f"erased-{secrets.token_hex(4)}", name)
        if first := next(_rows_named(ledger, index, ("principal", name)), None):
            row = first[1][0]
            if decode_detail(row[9]).tenant != tenant:
                continue
            if row[5] != name:
                alias = row[5]  # An erasure that was interrupted chose it.
        yield name, alias


def _rename_in_log(ledger: Ledger, index: Index, name: str, alias: str) -> None:
    opener = Opener(ledger.vault)
    for _, rows in _rows_named(ledger, index, ("principal", name)):
        with ledger.db.write() as c:
            opener.load(c, {key for row in rows for key, _ in boxes(row[-1])})
            changes = []
            for row, previous in zip(rows, _previous_links(c, rows), strict=True):
                # With the old cipher text gone, the old link cannot confirm a guess at the name.
                sealed = pack([(key, opener.reseal(key, box)) for key, box in boxes(row[-1])])
                content = (*row[3:5], alias, *row[6:-1], sealed)
                # A row that was tampered with loses the name as well, but nothing vouches for it.
                sound = genuine(ledger.hashes, previous, row)
                proof = amendment(ledger.hashes, previous, row[1], content) if sound else b""
                changes.append((alias, sealed, proof, row[0]))
            c.executemany(
                f"UPDATE {DECISIONS} SET principal = ?, sealed = ?, amended = ? WHERE position = ?",
                changes,
            )


def _previous_links(c: Connection, rows: Sequence[Row]) -> list[bytes]:
    positions = [row[0] - 1 for row in rows]
    sql = f"SELECT position, link FROM {DECISIONS} WHERE position IN ({marks(positions)})"
    links: dict[int, bytes] = dict(c.execute(sql, positions).fetchall())
    links.update(chain.floor for chain in Chain.all(c, "WHERE number = ?", [rows[0][0] // SPAN]))
    return [links.get(position, b"") for position in positions]

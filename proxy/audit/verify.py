"""Checks the log and the sanctions against their chains and the checkpoint, servers running."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from memsieve.proxy.audit.chain import SPAN, Chain, Head, genuine, select
from memsieve.proxy.audit.checkpoints import Checkpoint, CheckpointError
from memsieve.proxy.audit.hashing import Hashes
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.rows import boxes
from memsieve.proxy.audit.schema import CONTENT, SANCTIONS
from memsieve.proxy.db import Connection, Row

_PORTION = 2_000
_MOST_KEYS_REMEMBERED = 200_000
_LAST_POSITION = 2**63 - 1


@dataclass(slots=True)
class Report:
    rows: dict[str, int] = field(default_factory=lambda: dict.fromkeys(CONTENT, 0))
    """For each table, the rows that were found genuine."""
    chains: int = 0
    checkpoint: Checkpoint | None = None
    problems: list[str] = field(default_factory=list)
    """The first bad row of each chain that has one. Empty if the log is intact."""


def verify(ledger: Ledger) -> Report:
    report = Report()
    try:
        # Before the database, which can then only be ahead of it.
        report.checkpoint = ledger.checkpoints.read()
    except CheckpointError as error:
        report.problems.append(str(error))
    heads = report.checkpoint.heads if report.checkpoint else {}
    with ledger.db.read() as c:
        chains = Chain.all(c)
        ends = [chain.head(c).position for chain in chains]
        strays = [problem for log in CONTENT if (problem := _stray(c, log, chains))]
    if not report.checkpoint and not report.problems and any(end % SPAN for end in ends):
        report.problems.append(
            f"{ledger.checkpoints.path}: the checkpoint is missing, so a cut would go unseen"
        )
    report.chains = len(chains)
    for chain, end in zip(chains, ends, strict=True):
        if problem := _walk(ledger, chain, end, heads.get(chain.name), report):
            report.problems.append(problem)
    names = {chain.name for chain in chains}
    report.problems += [
        f"chain {name} is missing, with positions {head.position // SPAN * SPAN + 1} and on:"
        " it was deleted, or the database was rolled back"
        for name, head in heads.items()
        if name not in names
    ]
    report.problems += strays
    return report


def sound_rows(hashes: Hashes, after: Head, rows: Sequence[Row]) -> int:
    """How many of `rows` follow on from `after`, with no gap and no change."""
    position, link = after
    for count, row in enumerate(rows):
        position += 1
        if row[0] != position or not genuine(hashes, link, row):
            return count
        link = row[1]
    return len(rows)


def _walk(
    ledger: Ledger, chain: Chain, end: int, attested: Head | None, report: Report
) -> str | None:
    name, log = chain.name, chain.log
    at: Head | None = None
    last_id = None
    good_keys: set[int] = set()
    while at is None or at.position < end:
        with ledger.db.read() as c:
            # Read with the rows, since retention may be raising the floor.
            now = Chain.named(c, name)
            if not now or not now.has_its_floor(ledger.hashes):
                return f"{log}: chain {name}: the record of where it starts was altered"
            if at is None or at.position < now.floor.position:
                at = now.floor
            rows = now.rows(c, at.position, _PORTION)
            sound = sound_rows(ledger.hashes, at, rows)
            # A sanction holds without its key, and outlasts the record of that key's erasure.
            keyless = None if log == SANCTIONS else _keyless(ledger, c, rows[:sound], good_keys)
        report.rows[log] += sound
        if keyless:
            return f"{_name(log, keyless)} has lost its key, and not by an erasure"
        if sound:
            at, last_id = Head(*rows[sound - 1][:2]), rows[sound - 1][3]
        if sound < len(rows):
            if rows[sound][0] == at.position + 1:
                return f"{_name(log, rows[sound])} was edited, inserted or moved"
            return (
                f"{log}: position {at.position + 1} was deleted or moved;"
                f" the next row is decision {rows[sound][3]}"
            )
        if not rows:
            break
    with ledger.db.read() as c:
        now = Chain.named(c, name)
        if attested is None or (now and now.holds(c, attested)):
            return None
    if at.position < attested.position:
        return (
            f"{log}: positions {at.position + 1} to {attested.position} are missing"
            f"{f' after decision {last_id}' if last_id else ''}:"
            " the tail was cut off, or the database was rolled back"
        )
    return (
        f"{log}: position {attested.position} is not the row that the checkpoint attests:"
        " the database was cut or rolled back, and then written to"
    )


def _keyless(ledger: Ledger, c: Connection, rows: Sequence[Row], good: set[int]) -> Row | None:
    """The first row whose key was removed or changed, which would hide what the row sealed."""
    if len(good) > _MOST_KEYS_REMEMBERED:
        good.clear()
    unknown = {key for row in rows for key, _ in boxes(row[-1])} - good
    good.update(ledger.vault.secrets(c, unknown))
    if not (lost := unknown - good):
        return None
    return next(row for row in rows if any(key in lost for key, _ in boxes(row[-1])))


def _stray(c: Connection, log: str, chains: Sequence[Chain]) -> str | None:
    """The first row that lies between chains, where no walk would meet it."""
    own = [chain for chain in chains if chain.log == log]
    starts = [-_LAST_POSITION - 1, *(chain.end for chain in own)]
    ends = [*(chain.floor.position for chain in own), _LAST_POSITION]
    for gap in zip(starts, ends, strict=True):
        if rows := select(c, log, "position BETWEEN ? AND ? ORDER BY 1 LIMIT 1", gap):
            return f"{_name(log, rows[0])} belongs to no chain: it was inserted or moved"
    return None


def _name(log: str, row: Row) -> str:
    return f"{log}: position {row[0]} (decision {row[3]})"

"""Sanctions are kept as the log is: appended to a keyed chain, whose head the checkpoint attests.

Lifting one is a further row, so whoever can only write to the database can lift none.
"""

from collections.abc import Iterator, Sequence

from memsieve.proxy.audit.chain import Chain, Head, Tip
from memsieve.proxy.audit.hashing import digest
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.rows import Draft
from memsieve.proxy.audit.schema import SANCTIONS
from memsieve.proxy.audit.verify import sound_rows
from memsieve.proxy.db import Connection, DatabaseError, Row

_PORTION = 2_000


def append(ledger: Ledger, c: Connection, contents: Sequence[Row]) -> None:
    """The caller has taken the next version, and so is the only writer."""
    hashes = ledger.hashes
    chain = Chain.named(c, SANCTIONS) or Chain.begin(c, SANCTIONS, SANCTIONS, hashes)
    drafts = [Draft(content, digest(content), ()) for content in contents]
    Tip(chain, chain.head(c), hashes).extend(c, drafts)


def attested(ledger: Ledger) -> Head | None:
    """To be asked before the database, which can then only be ahead of it."""
    checkpoint = ledger.checkpoints.read()
    return checkpoint.heads.get(SANCTIONS) if checkpoint else None


def rows_after(ledger: Ledger, c: Connection, at: Head | None, known: Head | None) -> Iterator[Row]:
    """The rows that follow `at`. Raises unless they are genuine and the chain still has `known`."""
    chain = Chain.named(c, SANCTIONS)
    if not (chain or known):
        return
    if not (chain and chain.has_its_floor(ledger.hashes)) or (known and not chain.holds(c, known)):
        raise _tampered(ledger)
    at = at or chain.floor
    while rows := chain.rows(c, at.position, _PORTION):
        if sound_rows(ledger.hashes, at, rows) < len(rows):
            raise _tampered(ledger)
        yield from rows
        at = Head(*rows[-1][:2])


def _tampered(ledger: Ledger) -> DatabaseError:
    return DatabaseError(
        f"{ledger.db.name}: the sanctions were changed or rolled back, so what is revoked or frozen"
        " is not known; `memsieve audit verify` names the row. Restore the database, or if it is a"
        f" backup that you have restored, move {ledger.checkpoints.path} aside"
    )

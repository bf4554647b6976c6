"""The head of every chain, signed and kept outside the database.

A chain proves that its rows are unchanged, but not that it once had more. The checkpoint does.
It lists the chains of all writers, so any replica's copy shows that another's chain is gone.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from types import MappingProxyType

import msgspec

from memsieve.proxy.audit.chain import Chain, Head
from memsieve.proxy.audit.hashing import Hashes
from memsieve.proxy.db import Database
from memsieve.proxy.host.files import locked, write_durably
from memsieve.rules.errors import UserError


class CheckpointError(UserError):
    """The checkpoint cannot be read or written, or is not genuine."""


class Checkpoint(msgspec.Struct):
    began: datetime
    """When this folder got its first checkpoint. It cannot speak of cuts made earlier."""
    time: datetime
    heads: dict[str, Head]
    signature: bytes = b""


class Checkpoints:
    def __init__(self, folder: Path, db: Database, hashes: Hashes) -> None:
        self.path = folder / "checkpoint.json"
        self._db = db
        self._hashes = hashes

    def read(self) -> Checkpoint | None:
        try:
            checkpoint = msgspec.json.decode(self.path.read_bytes(), type=Checkpoint)
        except FileNotFoundError:
            return None
        except (OSError, msgspec.DecodeError) as error:
            raise CheckpointError(f"{self.path}: the checkpoint cannot be read: {error}") from None
        if checkpoint.signature != self._sign(checkpoint):
            raise CheckpointError(
                f"{self.path}: the checkpoint was altered, or is another installation's"
            )
        return checkpoint

    def advance(self, own: Mapping[str, Head] = MappingProxyType({})) -> None:
        """Record the heads in the database, and those that a writer knows it has committed."""
        try:
            with locked(self.path.with_name("lock")):
                now = datetime.now(UTC)
                checkpoint = self.read() or Checkpoint(now, now, {})
                self._move(checkpoint.heads, own)
                checkpoint.time = now
                checkpoint.signature = self._sign(checkpoint)
                write_durably(self.path, msgspec.json.encode(checkpoint))
        except OSError as error:
            raise CheckpointError(f"{self.path}: {error.strerror}") from error

    def _move(self, heads: dict[str, Head], own: Mapping[str, Head]) -> None:
        with self._db.read() as c:
            for chain in Chain.all(c):
                # A head that has gone missing is evidence, and no later row may paper over it.
                # Nor may a forged floor, below which any head would pass for one that was pruned.
                if chain.name in heads and not (
                    chain.has_its_floor(self._hashes) and chain.holds(c, heads[chain.name])
                ):
                    continue
                stored, known = chain.head(c), own.get(chain.name)
                heads[chain.name] = known if known and not chain.holds(c, known) else stored
        for name, head in own.items():
            heads.setdefault(name, head)

    def _sign(self, checkpoint: Checkpoint) -> bytes:
        return self._hashes.sign("checkpoint", checkpoint.began, checkpoint.time, checkpoint.heads)

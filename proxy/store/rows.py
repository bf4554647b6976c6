"""A memory as it is stored, and the keyed seal that shows whether memsieve wrote it so."""

import hmac
import secrets
import time
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from typing import Literal, NamedTuple

import msgspec

from memsieve.proxy.store.api import ChannelName, Partition

DAY = 86_400_000_000
FOREVER = 2**62

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_EARLIEST, _LATEST = (
    (edge.replace(tzinfo=UTC) - _EPOCH) // _MICROSECOND for edge in (datetime.min, datetime.max)
)
_pack = msgspec.msgpack.encode


class Row(NamedTuple):
    """One version of a memory. Times are microseconds since 1970."""

    subject: str
    id: str
    partition: Partition
    content: str
    channel: ChannelName
    agent: str
    valid_from: int
    valid_to: int | None = None
    key: str | None = None
    metadata: str | None = None
    confidence: float | None = None
    episode_id: str | None = None
    extractor_version: str | None = None
    state: Literal["active", "archived", "deleted"] = "active"
    """A deleted memory leaves an empty row, so that putting the old one back shows."""
    version: int = 0
    recorded_at: int = 0
    changed: int = 0
    """The version of the scope that this row made."""
    seal: bytes = b""

    @property
    def until(self) -> int:
        return FOREVER if self.valid_to is None else self.valid_to

    def holds(self, at: int) -> bool:
        return self.valid_from <= at < self.until

    @property
    def entry(self) -> "Entry":
        return (
            self.id, self.seal, self.state, self.partition, self.key, self.valid_from, self.valid_to
        )  # fmt: skip


COLUMNS = ", ".join(Row._fields)

Entry = tuple[str, bytes, str, str, str | None, int, int | None]
"""What the index knows of a row: enough to tell whether a search may return it."""
ENTRY_COLUMNS = "id, seal, state, partition, key, valid_from, valid_to"


class Derived(NamedTuple):
    """What is computed from a memory's content, and can be computed again."""

    fingerprint: bytes = b""
    terms: bytes = b""
    vector: bytes | None = None


class Sealer:
    """Keyed hashes that are good for one tenant only."""

    def __init__(self, key: bytes, tenant: str) -> None:
        self._keyed = blake2b(_pack(tenant), key=key, digest_size=32)

    def of(self, kind: str, values: object) -> bytes:
        digest = self._keyed.copy()
        digest.update(_pack((kind, values)))
        return digest.digest()

    def vouches(self, kind: str, sealed: tuple[object, ...]) -> bool:
        """Whether the last value is the seal of the others. A database may hold anything."""
        seal = sealed[-1]
        return isinstance(seal, bytes) and hmac.compare_digest(seal, self.of(kind, sealed[:-1]))

    def mark(self, entry: Entry) -> int:
        """A row's share of its scope's digest."""
        return int.from_bytes(self.of("entry", entry))


def new_id() -> str:
    """Ids sort by time, which keeps a scope's pages in the order written."""
    return f"{now():014x}{secrets.token_hex(9)}"


def now() -> int:
    return time.time_ns() // 1000


def to_micros(moment: datetime) -> int:
    return min(max((moment - _EPOCH) // _MICROSECOND, _EARLIEST), _LATEST)


def to_datetime(micros: int) -> datetime:
    return _EPOCH + _MICROSECOND * micros

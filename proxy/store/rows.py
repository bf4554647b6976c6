"""A memory as it is stored, and the keyed seal that shows whether memsieve wrote it so."""

import hmac
import secrets
import struct
import time
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from memsieve.proxy.store.api import ChannelName, Partition

DAY = 86_400_000_000
FOREVER = 2**62

STATES = {"deleted": 1, "archived": 2, "active": 3}
PARTITIONS = {"facts": 1, "reflections": 2, "rules": 4}
ENTRY = np.dtype(
    [
        ("id", ">u8", 2),
        ("seal", "V16"),
        ("key", ">i8"),
        ("state", "u1"),
        ("partition", "u1"),
        ("valid_from", ">i8"),
        ("valid_to", ">i8"),
    ]
)
_pack_entry = struct.Struct(">16s16s8sBBqq").pack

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
    def entry(self) -> bytes:
        """What the index knows of this row, packed as `ENTRY`, so that a scope loads quickly."""
        key = b"" if self.key is None else blake2b(_pack((self.partition, self.key))).digest()
        return _pack_entry(
            bytes.fromhex(self.id),
            self.seal,
            key,
            STATES[self.state],
            PARTITIONS[self.partition],
            self.valid_from,
            self.until,
        )


COLUMNS = ", ".join(Row._fields)


class Derived(NamedTuple):
    """What is computed from a memory's content, and can be computed again."""

    fingerprint: bytes = b""
    terms: bytes = b""
    vector: bytes | None = None


class Sealer:
    """Keyed hashes that are good for one tenant only."""

    def __init__(self, key: bytes, tenant: str) -> None:
        self._keyed = blake2b(_pack(tenant), key=key, digest_size=32)
        self._marking = blake2b(key=self.of("marks", ()), digest_size=32)

    def of(self, kind: str, values: object) -> bytes:
        digest = self._keyed.copy()
        digest.update(_pack((kind, values)))
        return digest.digest()

    def vouches(self, kind: str, sealed: tuple[object, ...]) -> bool:
        """Whether the last value is the seal of the others. A database may hold anything."""
        seal = sealed[-1]
        return isinstance(seal, bytes) and hmac.compare_digest(seal, self.of(kind, sealed[:-1]))

    def mark(self, entry: bytes) -> int:
        """A row's share of its scope's digest."""
        digest = self._marking.copy()
        digest.update(entry)
        return int.from_bytes(digest.digest())


def new_id() -> str:
    """Ids sort by time, which keeps a scope's pages in the order written."""
    return f"{now():014x}{secrets.token_hex(9)}"


def now() -> int:
    return time.time_ns() // 1000


def to_micros(moment: datetime) -> int:
    return min(max((moment - _EPOCH) // _MICROSECOND, _EARLIEST), _LATEST)


def to_datetime(micros: int) -> datetime:
    return _EPOCH + _MICROSECOND * micros

"""A record as a row, and back.

Whatever could identify a person (subjects, item ids, fingerprints, the partition, the address, an
operator's reason) is sealed with a key of the subjects concerned. Items of other subjects get
parts of their own, so that forgetting one person leaves the evidence on everybody else.
"""

import time
from collections.abc import Mapping, Sequence
from functools import lru_cache

import msgspec
from msgspec import Struct

from memsieve.proxy.audit.hashing import digest, pack
from memsieve.proxy.audit.records import Decision, ItemRecord, Outcome, microseconds
from memsieve.proxy.audit.vault import KEY_LIFETIME, Key, Opener, Vault
from memsieve.proxy.db import Connection, Row
from memsieve.rules.errors import UserError
from memsieve.rules.operation import Channel
from memsieve.rules.verdict import Action

DAMAGED = "a row of the log is damaged; `memsieve audit verify` names it"

_MOST_KEYS_CACHED = 10_000
_LONGEST_CACHED_SUBJECTS = 1_000


class Detail(Struct, frozen=True, omit_defaults=True, gc=False):
    """The column `detail`: what has no column of its own and says nothing of a person."""

    tenant: str = "default"
    backend: str = ""
    route: str = ""
    channel: Channel = Channel.USER
    would_be: Action | None = None
    refusal: str | None = None
    policy: str = ""
    detectors: Mapping[str, str] | None = None
    status: int | None = None


class Part(Struct, array_like=True, gc=False):
    """What one key seals. A row's first part is that of the decision's own subjects."""

    subjects: tuple[str, ...] = ()
    items: Sequence[ItemRecord] = ()
    partition: str | None = None
    source: str | None = None
    reason: str | None = None
    tables: Sequence[str] = ()


class Draft(Struct, gc=False):
    """A row that waits for its place in a chain."""

    content: Row
    digest: bytes
    keys: Sequence[Key]


_encode_json = msgspec.json.Encoder().encode
_decode_part = msgspec.msgpack.Decoder(Part).decode
_decode_boxes = msgspec.msgpack.Decoder(list[tuple[int, bytes]]).decode
_decode_detail = msgspec.json.Decoder(Detail).decode


class Sealer:
    """Makes rows for one writer, on the event loop.

    The writer's thread would pay far more for the same work: the cipher and the hash of a large
    row let go of the GIL, and getting it back from a busy loop takes a whole turn of that loop.
    """

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._keys: dict[tuple[str, tuple[str, ...]], Key] = {}
        self._expiry = 0.0

    def drop_keys(self) -> None:
        """After an erasure, nothing more may be sealed with a key that it destroyed."""
        self._keys.clear()

    def decision(self, d: Decision) -> Draft:
        own = Part(d.subjects, d.items, d.partition, d.source, d.reason, d.tables)
        sealed, keys = self._seal(d.tenant, own)
        detail = Detail(
            d.tenant,
            d.backend,
            d.route,
            d.channel,
            None if d.would_be is d.action else d.would_be,
            d.refusal,
            d.policy,
            d.detectors,
            d.status,
        )
        content = (
            d.id,
            timestamp(microseconds(d.id)),
            d.principal if d.principal.isprintable() else ascii(d.principal)[1:-1],
            str(d.kind),
            str(d.action),
            ",".join(d.rules),
            _encode_json(detail).decode(),
            int(d.latency * 1e6),
            sealed,
        )
        return Draft(content, digest(content), keys)

    def outcome(self, d: Decision, outcome: Outcome) -> Draft:
        sealed, keys = self._seal(d.tenant, Part(d.subjects, outcome.items))
        content = (
            d.id,
            timestamp(time.time_ns() // 1000),
            str(d.kind),
            outcome.status,
            str(outcome.action),
            ",".join({match.rule: 0 for item in outcome.items for match in item.matches}),
            outcome.refusal,
            sealed,
        )
        return Draft(content, digest(content), keys)

    def _seal(self, tenant: str, own: Part) -> tuple[bytes, Sequence[Key]]:
        if (now := time.time()) > self._expiry:
            self._keys.clear()
            self._expiry = now + KEY_LIFETIME
        subjects = own.subjects
        for item in own.items:
            if item.subjects and item.subjects != subjects:
                parts = _by_subjects(own)
                keys = [self._key(tenant, part.subjects) for part in parts]
                boxes = [(k.id, k.seal(pack(part))) for k, part in zip(keys, parts, strict=True)]
                return pack(boxes), keys
        key = self._keys.get((tenant, subjects)) or self._key(tenant, subjects)
        return pack(((key.id, key.seal(pack(own))),)), () if key.stored else (key,)

    def _key(self, tenant: str, subjects: tuple[str, ...]) -> Key:
        if (key := self._keys.get((tenant, subjects))) is None:
            key = self._vault.new_key(tenant, subjects)
            if len(self._keys) >= _MOST_KEYS_CACHED:
                self._keys.clear()
            if sum(map(len, subjects)) <= _LONGEST_CACHED_SUBJECTS:
                self._keys[tenant, subjects] = key
        return key


def _by_subjects(own: Part) -> list[Part]:
    groups: dict[tuple[str, ...], list[ItemRecord]] = {own.subjects: []}
    for item in own.items:
        groups.setdefault(item.subjects or own.subjects, []).append(item)
    first = msgspec.structs.replace(own, items=groups.pop(own.subjects))
    return [first, *(Part(subjects, items) for subjects, items in groups.items())]


def timestamp(micros: int) -> str:
    """RFC 3339 in UTC."""
    seconds, rest = divmod(micros, 1_000_000)
    return f"{_second(seconds)}{str(1_000_000 + rest)[1:]}Z"


@lru_cache(maxsize=8)
def _second(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S.", time.gmtime(seconds))


@lru_cache(maxsize=1024)
def decode_detail(text: str) -> Detail:
    try:
        return _decode_detail(text)
    except msgspec.DecodeError:
        raise UserError(DAMAGED) from None


def boxes(sealed: bytes) -> list[tuple[int, bytes]]:
    """The key and the cipher text of each part. A damaged row reads as an erased one."""
    try:
        return _decode_boxes(sealed) or [(0, b"")]
    except msgspec.DecodeError, TypeError:
        return [(0, b"")]


def unseal(c: Connection, opener: Opener, rows: Sequence[Row]) -> list[list[Part | None]]:
    """The parts of rows that end in their `sealed` column, with None for each erased part."""
    sealed = [boxes(row[-1]) for row in rows]
    opener.load(c, {key for row in sealed for key, _ in row})
    open_box = opener.open
    return [
        [_decode_part(plain) if (plain := open_box(key, box)) else None for key, box in row]
        for row in sealed
    ]

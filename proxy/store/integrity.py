"""Checks a tenant's rows and indexes against each other, and mends what an operator tells it to."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from memsieve.proxy.db import Connection, portions
from memsieve.proxy.db import Row as Values
from memsieve.proxy.identity.principal import EVERYTHING
from memsieve.proxy.store import episodes
from memsieve.proxy.store.edit import IN_SCOPE, Edit, derive
from memsieve.proxy.store.heads import Tampered
from memsieve.proxy.store.reader import Reader
from memsieve.proxy.store.rows import COLUMNS, Derived, Row, Sealer
from memsieve.proxy.store.tenants import Tenant
from memsieve.proxy.store.vectors import Embedder
from memsieve.rules.errors import UserError

MEANINGS = {
    "altered": "edited, moved or forged",
    "missing": "rows have been removed",
    "stale": "an older row has been put back, or a changed one removed",
    "rolled_back": "the database is older than this scope's last write",
    "history": "earlier versions have been removed",
    "index": "its search terms do not match its text",
}
_SEALED = (
    ("store_memories", COLUMNS, "memory"),
    ("store_history", COLUMNS, "memory"),
    ("store_episodes", episodes.COLUMNS, "episode"),
)
_BATCH = 32


class Problem(NamedTuple):
    kind: str
    subject: str | None
    """None for a scope of which the database holds nothing at all."""
    id: object = None


async def check(tenant: Tenant) -> AsyncIterator[Problem]:
    for _ in await _lost_anchors(tenant):
        yield Problem("rolled_back", None)
    for subject in await tenant.read(EVERYTHING, _every_subject):
        for problem in await tenant.read(EVERYTHING, partial(_problems, subject)):
            yield problem


async def accept(tenant: Tenant, subjects: set[str | None], operator: str) -> None:
    """Delete the rows whose seals are broken, and take the rest of these scopes as they stand."""
    for subject in subjects:
        if subject is None:
            for tag in await _lost_anchors(tenant):
                tenant.heads.anchors.forget(tag)
        else:
            await tenant.write(EVERYTHING, subject, _reseal, operator)


async def reindex(tenant: Tenant, embedder: Embedder | None, *, only_vectors: bool = False) -> int:
    """Compute again whatever is wrong or lacking. Returns the number of memories changed."""
    changed = 0
    async for subject in tenant.subjects():
        with suppress(Tampered):  # `check` names it
            tag = embedder.tag if embedder else None
            due = await tenant.read(EVERYTHING, partial(_due, subject, tag, only_vectors))
            for some in portions(due, _BATCH):
                batch = await _with_vectors([*some], embedder)
                changed += await tenant.write(
                    EVERYTHING, subject, partial(_store, batch), "reindex"
                )
    return changed


def _every_subject(reader: Reader) -> list[str]:
    tables = ("store_scopes", *(table for table, _, _ in _SEALED))
    union = " UNION ".join(f"SELECT DISTINCT subject FROM {t} WHERE tenant = ?" for t in tables)
    found = reader.c.execute(union, [reader.tenant] * len(tables))
    return sorted(subject for (subject,) in found if isinstance(subject, str))


async def _lost_anchors(tenant: Tenant) -> list[bytes]:
    anchors = tenant.heads.anchors.of_tenant(tenant.name)  # before the snapshot, so none leads it

    def lost(reader: Reader) -> list[bytes]:
        found = reader.c.execute("SELECT tag FROM store_scopes WHERE tenant = ?", [tenant.name])
        return [*anchors.keys() - {tag for (tag,) in found}]

    return await tenant.read(EVERYTHING, lost)


def _broken(c: Connection, scope: tuple[str, str], sealer: Sealer) -> Iterator[tuple[str, Values]]:
    for table, columns, kind in _SEALED:
        for sealed in c.execute(
            f"SELECT {columns} FROM {table} WHERE {IN_SCOPE}", scope
        ).fetchall():
            if not sealer.vouches(kind, sealed):
                yield table, sealed


def _problems(subject: str, reader: Reader) -> list[Problem]:
    broken = list(_broken(reader.c, reader.scope(subject), reader.sealer))
    problems = [Problem("altered", subject, sealed[1]) for _, sealed in broken]
    rows = [one.row for one in reader.stored(subject)]
    try:
        head, total = reader.head(subject), reader.heads.total(rows)
    except Tampered as error:
        return [*problems, Problem(error.kind, subject)]
    unsound = sum(table == "store_memories" for table, _ in broken)
    if total.digest != head.digest and not total.size < head.size <= total.size + unsound:
        only_lost = total.revised == head.revised and total.size < head.size
        problems.append(Problem("missing" if only_lost else "stale", subject))
    earlier = defaultdict(set)
    for one in reader.stored(subject, "store_history"):
        earlier[one.row.id].add(one.row.version)
    for row in rows:
        if row.state != "deleted" and not earlier[row.id].issuperset(range(1, row.version)):
            problems.append(Problem("history", subject, row.id))
    return problems + [
        Problem("index", subject, r.id) for r, _ in _due(subject, None, False, reader)
    ]


def _reseal(edit: Edit) -> None:
    for table, (_, row_id, *_, seal) in list(_broken(edit.c, edit.scope, edit.sealer)):
        edit.c.execute(
            f"DELETE FROM {table} WHERE {IN_SCOPE} AND id = ? AND seal = ?",
            [*edit.scope, row_id, seal],
        )
    edit.start_over(edit.heads.total(edit.find("TRUE")), named=True)


def _due(
    subject: str, tag: bytes | None, only_vectors: bool, reader: Reader
) -> list[tuple[Row, Derived]]:
    """Rows whose derived columns are wrong, with the right ones less any vector still to make."""
    lacking = " AND (vector IS NULL OR substr(vector, 1, ?) != ?)" * only_vectors
    found = reader.c.execute(
        f"SELECT {COLUMNS}, entry, fingerprint, terms, vector FROM store_memories"
        f" WHERE {IN_SCOPE} AND state != 'deleted'{lacking}",
        [*reader.scope(subject), *[len(tag or b""), tag] * only_vectors],
    )
    due = []
    for *values, entry, fingerprint, terms, vector in found:
        row = Row._make(values)
        if reader.sealer.vouches("memory", row):
            usable = tag is None or (isinstance(vector, bytes) and vector.startswith(tag))
            right = derive(reader.sealer, row.content, vector if usable else None)
            if not usable or entry != row.entry or right != (fingerprint, terms, vector):
                due.append((row, right))
    return due


async def _with_vectors(
    batch: list[tuple[Row, Derived]], embedder: Embedder | None
) -> list[tuple[Row, Derived]]:
    if not embedder or all(derived.vector for _, derived in batch):
        return batch
    vectors = await embedder.embed([row.content for row, _ in batch])
    if vectors is None:
        raise UserError("the embedding model gave no vectors; check store.embeddings, then rerun")
    return [(row, old._replace(vector=v)) for (row, old), v in zip(batch, vectors, strict=True)]


def _store(batch: list[tuple[Row, Derived]], edit: Edit) -> int:
    """Skips a memory that was written since it was read."""
    return len([edit.replace(row, row, right) for row, right in batch if edit.get(row.id) == row])

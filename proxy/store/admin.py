"""The routes that only memsieve itself may call, for an operator."""

import asyncio

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.store import api, claims
from memsieve.proxy.store.access import as_memory
from memsieve.proxy.store.call import Call
from memsieve.proxy.store.edit import IN_SCOPE, Edit, derive
from memsieve.proxy.store.heads import SUBJECTS_PER_PAGE, Head, Tampered
from memsieve.proxy.store.reader import Reader
from memsieve.proxy.store.rows import Row
from memsieve.proxy.store.schema import SUBJECT_TABLES
from memsieve.proxy.store.views import ANY_STATE


async def erase(call: Call, scope: api.InScope) -> api.Erased:
    """Answers only once the subject is gone from the raw files. Safe to repeat."""
    request, tenant, subject = call.request, call.tenant, scope.subject

    def work(edit: Edit) -> dict[str, int]:
        # The head stays, nameless, so that putting the erased rows back shows.
        edit.start_over(Head(), named=False)
        return {
            table.removeprefix("store_"): edit.c.execute(
                f"DELETE FROM {table} WHERE {IN_SCOPE}", edit.scope
            ).rowcount
            for table in SUBJECT_TABLES
        }

    removed = await tenant.write(request.principal.write, subject, work, request.reviewer)
    tenant.uncache(subject)
    call.services.sql.drop_copies()
    call.services.housekeeping.forget(tenant, subject)
    await asyncio.to_thread(tenant.db.scrub, *SUBJECT_TABLES, "store_scopes")
    beyond_reach = ["PostgreSQL's write-ahead log, planner statistics and replicas"]
    return api.Erased(
        removed=removed, not_removed=beyond_reach if tenant.db.dialect == "postgresql" else []
    )


async def veto(call: Call, rejected: api.NewMemory) -> api.Vetoed:
    """A reviewer has turned this write down, so no quorum may bring it in. Safe to repeat."""
    principal = call.request.principal
    derived = await asyncio.to_thread(derive, call.tenant.sealer, rejected.content)

    def work(edit: Edit) -> api.Vetoed:
        claims.veto(edit, rejected.content, principal.name)
        return api.Vetoed(stored=[r.id for r in edit.find_by("fingerprint", derived.fingerprint)])

    return await call.tenant.write(principal.write, rejected.subject, work)


async def sweep(call: Call, asked: api.Sweep) -> api.Page:
    """Every memory of the tenant, archived and superseded ones too. A page may be short."""
    try:
        subject, _, after = bytes.fromhex(asked.cursor).decode().partition("\n")
        bytes.fromhex(after)
    except ValueError:
        raise Refusal(400, "invalid_request", "cursor is not one that a page gave") from None

    def work(reader: Reader) -> tuple[list[Row], str | None]:
        rows: list[Row] = []
        if asked.subject:
            later = [] if after else [asked.subject]
        else:
            later = reader.heads.subjects(reader.c, "", subject)
        for one in [subject, *later] if after else later:
            if one not in call.request.principal.read:
                continue
            try:
                view = reader.view(one)
            except Tampered:  # reported, and withheld from every reader
                continue
            everything = view.index.select(states=ANY_STATE)
            positions = view.index.in_order(everything, after if one == subject else "")
            room = asked.limit - len(rows)
            rows += view.rows(positions[:room])
            if len(positions) >= room:
                return rows, f"{one}\n{view.index.ids_at(positions[:room])[-1]}"
        return rows, later[-1] if len(later) == SUBJECTS_PER_PAGE else None

    rows, cursor = await call.read(work)
    results = [as_memory(row, api.Memory) for row in rows]
    return api.Page(results=results, next=cursor and cursor.encode().hex())

"""The routes that write."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import UNSET

from memsieve.proxy.exchange import NeedsReview, Refusal
from memsieve.proxy.store import api, claims, drafts, episodes, reviews, search, writes
from memsieve.proxy.store.call import Call, missing
from memsieve.proxy.store.edit import IN_SCOPE, Edit, derive
from memsieve.proxy.store.reader import Reader
from memsieve.proxy.store.rows import Derived, Row, new_id
from memsieve.proxy.store.writes import Outcome

_BRIEF_CONTENT = 4000


async def create(call: Call, asked: api.NewMemory) -> api.Written:
    settings = call.services.settings
    draft = drafts.new_row(call, asked)
    unreviewed = call.request.reviewer is None
    derived = await _derive(call, asked.subject, asked.content)
    similar = await _near_duplicate(call, draft, derived)

    def work(edit: Edit) -> Outcome | None:
        row = draft if asked.valid_from else draft._replace(valid_from=edit.now)
        # An unreviewed rule goes straight to the database, which refuses it.
        if not (unreviewed and row.partition == "rules"):
            if known := writes.duplicate_of(edit, call.access, row, derived):
                return Outcome("NOOP", known)
            if unreviewed and reviews.is_shared(row.subject):
                writes.check_validity(row)
                quorum = settings.shared_quorum
                if not (quorum and claims.second(edit, asked, row, quorum)):
                    return None  # and not an exception, which would undo the claim
        added = writes.add(edit, row, derived, similar)
        reviews.require_if_overruling(edit, row.channel, added.superseded)
        return added

    outcome = await _write_memory(call, asked.subject, work)
    if outcome.event == "ADD" and settings.near_duplicate_threshold is None:
        call.services.housekeeping.note_addition(call.tenant, outcome.row, derived)
    if outcome.event != "NOOP":
        call.status = 201
    elif asked.subject not in call.request.principal.read:
        known = draft._replace(id=outcome.row.id, version=outcome.row.version)
        outcome = Outcome("NOOP", known)
    return _written(call, outcome)


async def update(call: Call, change: api.Change) -> api.Written:
    seen = await _locate(call)
    asked = {k: v for k, v in msgspec.structs.asdict(change).items() if v is not UNSET}
    claimed = asked.pop("channel", None)
    fields = drafts.stored_forms(asked)
    derived = await _derive(call, seen.subject, fields["content"]) if "content" in fields else None

    def work(edit: Edit) -> Outcome:
        old = _current(call, edit)
        new = old._replace(**fields)
        if new == old and old.partition != "rules" and not call.access.masks:
            return Outcome("NOOP", old)
        if new.content != old.content and "valid_from" not in fields and new.holds(edit.now):
            new = new._replace(valid_from=edit.now)
        if "valid_from" in fields or "valid_to" in fields:
            writes.check_validity(new)
        # Part of the old version may remain, so trust can only go down.
        channel = drafts.channel_of(call, claimed, old.channel)
        if old.partition != "rules":
            reviews.require_if_overruling(edit, channel, [old])
        new = new._replace(channel=channel, agent=call.request.principal.name)
        return Outcome("UPDATE", edit.revise(old, new, derived))

    return _written(call, await _write_memory(call, seen.subject, work))


async def restore(call: Call, _: None) -> api.Written:
    def work(edit: Edit) -> Outcome:
        old = _current(call, edit)
        if old.state == "active":
            return Outcome("NOOP", old)
        edit.c.execute(
            f"UPDATE store_memories SET recalled_at = ? WHERE {IN_SCOPE} AND id = ?",
            [edit.now, *edit.scope, old.id],
        )
        return Outcome("UPDATE", edit.revise(old, old._replace(state="active")))

    return _written(call, await _write_memory(call, (await _locate(call)).subject, work))


async def delete(call: Call, _: None) -> api.Deleted:
    def work(edit: Edit) -> Outcome:
        return Outcome("DELETE", edit.delete(_current(call, edit)))

    outcome = await _write_memory(call, (await _locate(call)).subject, work)
    return api.Deleted(id=outcome.row.id, event=outcome.event)


async def purge_reflections(call: Call, scope: api.InScope) -> api.Purged:
    def work(edit: Edit) -> int:
        reviews.require_if_shared(edit)
        found = edit.find("partition = 'reflections' AND state != 'deleted'")
        shown = [*filter(call.access.shows, found)]
        reviews.require_if_overruling(edit, drafts.channel_of(call), shown)
        return len([*map(edit.delete, shown)])

    deleted = await _write(call, scope.subject, work, note=int, replay=lambda _, count: int(count))
    call.services.metrics.writes.labels("DELETE").inc(deleted)
    return api.Purged(deleted=deleted)


async def add_episode(call: Call, asked: api.NewEpisode) -> api.Recorded:
    channel, agent = drafts.channel_of(call), call.request.principal.name

    def work(edit: Edit) -> api.Recorded:
        reviews.require_if_shared(edit)
        episode_id = asked.episode_id or new_id()
        if edit.reviewer is not None and episodes.differs(edit, episode_id, asked.turns):
            episode_id = new_id()  # a released turn, whose episode went on without it
        added = episodes.add(edit, episode_id, asked.turns, channel, agent)
        return api.Recorded(episode_id=episode_id, event="ADD" if added else "NOOP")

    def replay(_: Edit, noted: Any) -> api.Recorded:
        return msgspec.convert(noted, api.Recorded)

    written = await _write(call, asked.subject, work, note=lambda done: done, replay=replay)
    call.status = 201 if written.event == "ADD" else 200
    return written


async def _write[T](
    call: Call,
    subject: str,
    work: Callable[[Edit], T],
    note: Callable[[T], object],
    replay: Callable[[Edit, Any], T],
) -> T:
    """A release happens once: its receipt commits with it, and a repeat replays what it noted."""
    request = call.request
    key = request.reviewer is not None and request.headers.get("Idempotency-Key")

    def once(edit: Edit) -> T:
        receipt = edit.sealer.of("receipt", (key, request.method, request.path))
        noted = edit.c.value(
            f"SELECT outcome FROM store_receipts WHERE {IN_SCOPE} AND request = ?",
            [*edit.scope, receipt],
        )
        if noted is not None:
            return replay(edit, msgspec.json.decode(noted))
        result = work(edit)
        noted = msgspec.json.encode(note(result)).decode()
        edit.c.insert("store_receipts", [(*edit.scope, receipt, noted)])
        return result

    scopes = request.principal.write
    return await call.tenant.write(scopes, subject, once if key else work, request.reviewer)


async def _write_memory(
    call: Call, subject: str, work: Callable[[Edit], Outcome | None]
) -> Outcome:
    def within_quota(edit: Edit) -> Outcome | None:
        outcome = work(edit)
        if outcome and outcome.row.partition == "rules" and outcome.event in ("ADD", "UPDATE"):
            writes.check_resident_quota(edit, call.services.settings.resident_tokens)
        return outcome

    def replay(edit: Edit, noted: Any) -> Outcome | None:
        event, memory_id = noted
        if row := edit.get(memory_id):
            return Outcome(event, row)
        raise missing()

    outcome = await _write(
        call, subject, within_quota, lambda done: done and (done.event, done.row.id), replay
    )
    if outcome is None:
        raise NeedsReview(api.SHARED_REVIEW)
    call.services.metrics.writes.labels(outcome.event).inc()
    return outcome


async def _locate(call: Call) -> Row:
    # The repeat of a released delete must get as far as its receipt.
    released = call.request.reviewer is not None
    return await call.read(lambda reader: call.locate(reader, even_deleted=released))


def _current(call: Call, edit: Edit) -> Row:
    """The memory in the path, now that no one else can change it."""
    row = edit.get(call.target)
    if not row or row.state == "deleted":
        raise missing()
    if conditions := call.request.headers.getall("If-Match", ()):
        versions = re.findall(r'[^\s,"]+', ",".join(conditions).replace("W/", ""))
        if "*" not in versions and str(row.version) not in versions:
            message = f"the memory is now at version {row.version}; read it again, then retry"
            raise Refusal(412, "version_conflict", message)
    if row.partition != "rules":
        reviews.require_if_shared(edit)
        reviews.require_if_overruling(edit, drafts.channel_of(call), [row])
    return row


async def _derive(call: Call, subject: str, content: str) -> Derived:
    # A write that will be refused is not sent to the embedding endpoint first.
    vector = await call.embed(content) if subject in call.request.principal.write else None
    if len(content) <= _BRIEF_CONTENT:
        return derive(call.tenant.sealer, content, vector)
    return await asyncio.to_thread(derive, call.tenant.sealer, content, vector)


async def _near_duplicate(call: Call, draft: Row, derived: Derived) -> Row | None:
    threshold = call.services.settings.near_duplicate_threshold
    if threshold is None or draft.key or draft.subject not in call.request.principal.read:
        return None

    def work(reader: Reader) -> Row | None:
        view = reader.view(draft.subject, derived.vector)
        among = view.index.holding([draft.partition], view.now) & (view.index.keys == 0)
        if not (found := search.closest(view, among, derived)):
            return None
        position, similarity = found
        call.services.metrics.similarity.observe(similarity)
        rows = view.rows([position]) if similarity >= threshold else []
        return next(filter(call.access.shows, rows), None)

    return await call.read(work)


def _written(call: Call, outcome: Outcome) -> api.Written:
    readable = outcome.row.subject in call.request.principal.read
    superseded = [row.id for row in outcome.superseded if readable and call.access.shows(row)]
    return call.access.present(outcome.row, api.Written, event=outcome.event, supersedes=superseded)

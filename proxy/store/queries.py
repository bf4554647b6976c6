"""The routes that read."""

import asyncio
from collections.abc import Sequence

from msgspec import UNSET

from memsieve.proxy.store import api, episodes
from memsieve.proxy.store.call import Call, missing
from memsieve.proxy.store.reader import Reader, View
from memsieve.proxy.store.rows import Row, to_micros
from memsieve.proxy.store.search import Candidates
from memsieve.proxy.store.sql import statement
from memsieve.proxy.store.terms import count_tokens
from memsieve.proxy.store.views import view_for

PURPOSE = "purpose"

_Hit = tuple[Row, float, list[api.Source]]


async def get(call: Call, _: None) -> api.Memory:
    row = await call.read(call.locate)
    call.recalled([row])
    return call.access.present(row, api.Memory)


async def history(call: Call, _: None) -> api.Page:
    def work(reader: Reader) -> list[Row]:
        row = call.locate(reader)
        earlier = [one.row for one in reader.stored(row.subject, "store_history", row.id)]
        return [*sorted(filter(call.access.shows, earlier), key=lambda old: old.version), row]

    return api.Page(results=[call.access.present(r, api.Memory) for r in await call.read(work)])


async def list_scope(call: Call, asked: api.Listing) -> api.Page:
    partitions = api.RECALLED_BY_DEFAULT if asked.partition is UNSET else [asked.partition]

    def work(reader: Reader) -> tuple[list[Row], str | None]:
        view = view_for(reader, call.access, asked.subject)
        if asked.state == "archived":
            wanted = view.index.select(partitions, ["archived"])
        else:
            wanted = view.index.holding(partitions, view.now)
            if asked.state == "inactive":
                wanted ^= view.index.select(partitions)
        positions = view.index.in_order(wanted, after=asked.cursor)
        page = positions[: asked.limit]
        return view.rows(page), view.index.ids_at(page)[-1] if positions[asked.limit :] else None

    rows, cursor = await call.read(work)
    call.recalled(rows)
    return api.Page(results=[call.access.present(row, api.Memory) for row in rows], next=cursor)


async def get_episode(call: Call, asked: api.OneEpisode) -> api.Episode:
    call.access.require_episodes()
    episode = await call.read(lambda reader: episodes.get(reader, asked.subject, asked.episode_id))
    if not episode:
        raise missing("episode")
    if "agent" in call.access.masks:
        episode.agent = None
    return episode


async def search(call: Call, asked: api.Search) -> api.Results:
    vector = await _query_vector(call, asked)

    def work(reader: Reader) -> list[_Hit]:
        views = _views(call, reader, asked, vector)
        partitions = asked.partitions or api.RECALLED_BY_DEFAULT
        return _hits(call, reader, asked, Candidates(views, partitions), vector)

    return api.Results(results=_results(call, await call.read(work)))


async def context(call: Call, asked: api.ContextRequest) -> api.Context:
    """The rules come whole even if they alone are over the budget; recall gets what is left."""
    vector = await _query_vector(call, asked)
    quotas = asked.quotas or api.Quotas()
    shares: dict[str, float] = {"facts": quotas.facts, "reflections": quotas.reflections}

    def work(reader: Reader) -> tuple[list[Row], list[_Hit]]:
        views = _views(call, reader, asked, vector)
        recallable = Candidates(views, [partition for partition in shares if shares[partition]])
        return Candidates(views, ["rules"]).all(), _hits(call, reader, asked, recallable, vector)

    rules, hits = await call.read(work)
    used = sum(count_tokens(rule.content) for rule in rules)
    room = {partition: share * (asked.token_budget - used) for partition, share in shares.items()}
    kept = []
    for row, score, turns in hits:
        left = min(room[row.partition], asked.token_budget - used)
        bare = count_tokens(row.content)
        cost = bare + sum(count_tokens(turn.content) for turn in turns)
        if cost > left:
            cost, turns = bare, []
        if cost <= left:
            used += cost
            room[row.partition] -= cost
            kept.append((row, score, turns))
    return api.Context(
        purpose=[call.access.present(rule, api.Memory) for rule in rules if rule.key == PURPOSE],
        rules=[call.access.present(rule, api.Memory) for rule in rules if rule.key != PURPOSE],
        results=_results(call, kept),
        tokens=used,
    )


async def sql(call: Call, asked: api.Sql) -> api.Table:
    call.tables = await asyncio.to_thread(statement.check, asked.sql)
    return await call.services.sql.run(call.tenant, call.request.principal, call.access, asked)


async def _query_vector(call: Call, asked: api.Recall) -> bytes | None:
    call.access.require_content()
    if asked.sources:
        call.access.require_episodes()
    return await call.embed(asked.query) if asked.subject in call.request.principal.read else None


def _views(call: Call, reader: Reader, asked: api.Recall, vector: bytes | None) -> list[View]:
    order = call.services.settings.scope_order

    def breadth(subject: str) -> int:
        kind = subject.partition(":")[0]
        return order.index(kind) if kind in order else len(order) + (kind == "shared")

    as_of, known_at = (to_micros(time) if time else None for time in (asked.as_of, asked.known_at))
    subjects = sorted(dict.fromkeys([asked.subject, *asked.inherit]), key=breadth)
    return [view_for(reader, call.access, one, vector, as_of, known_at) for one in subjects]


def _hits(
    call: Call, reader: Reader, asked: api.Recall, candidates: Candidates, vector: bytes | None
) -> list[_Hit]:
    embeddings = call.services.settings.embeddings
    floor = embeddings.min_similarity if embeddings else 0
    best = candidates.best(asked.query, vector, floor, asked.limit)
    sources = episodes.sources(reader, best, asked.sources) if asked.sources else [[]] * len(best)
    return [(row, score, turns) for (row, score), turns in zip(best, sources, strict=True)]


def _results(call: Call, hits: Sequence[_Hit]) -> list[api.Result]:
    call.recalled([row for row, _, _ in hits])
    return [
        call.access.present(row, api.Result, score=round(score, 4), sources=turns)
        for row, score, turns in hits
    ]

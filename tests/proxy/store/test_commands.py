import asyncio
from itertools import product

import pytest

from memsieve.proxy.exchange import NeedsReview
from memsieve.rules.operation import Channel
from tests.support.store import ACME, ALICE, BOB, agent

RULE = {"content": "Refunds need a receipt.", "partition": "rules", **ALICE}


async def test_a_memory_records_where_it_came_from(store):
    fields = {
        "key": "drink",
        "metadata": {"tags": ["茶", None, "\0"], "n": 2**70},
        "episode_id": "ep-1",
        "confidence": 0.75,
        "extractor_version": "v3",
        "channel": "tool",
        "valid_from": "2020-01-01T00:00:00Z",
        "valid_to": "2999-01-01T00:00:00Z",
    }
    written = await store.add("Likes tea.", by=agent("alice"), **fields)
    reply = await store.send(f"GET /v1/memories/{written['id']}")
    assert reply.json == fields | ALICE | {
        "id": written["id"],
        "content": "Likes tea.",
        "partition": "facts",
        "agent": "alice",
        "version": 1,
        "recorded_at": written["recorded_at"],
    }
    assert reply.response.headers["ETag"] == '"1"'


async def test_extreme_values_survive_the_database_and_the_seal(store):
    for fields in (
        {"confidence": -0.0},
        {"confidence": 1},
        {"key": "007", "valid_from": "0001-01-01T00:00:00+23:00"},
        {"valid_to": "9999-12-31T23:59:59-23:00"},
    ):
        written = await store.add(f"1e{len(str(fields))}", **fields)
        assert (await store.ok(f"GET /v1/memories/{written['id']}")).items() <= written.items()


async def test_each_write_is_an_add_update_delete_or_noop(store):
    async def write(content, **fields):
        reply = await store.send("POST /v1/memories", {"content": content, **ALICE, **fields})
        return reply.status, reply.json["event"]

    assert await write("Lives in Paris.", key="home") == (201, "ADD")
    assert await write(" Lives  in\nＰaris.") == (200, "NOOP")
    assert await write("Lives in Berlin.", key="home") == (201, "UPDATE")
    assert await write("Lives in Paris.", key="home") == (201, "UPDATE")
    (memory,) = await store.search("lives")
    assert (await store.ok(f"DELETE /v1/memories/{memory['id']}"))["event"] == "DELETE"
    assert (await store.send(f"GET /v1/memories/{memory['id']}")).code == (404, "not_found")
    assert await store.found("lives") == []
    assert await write("Lives in Paris.") == (201, "ADD")
    counts = [store.metric("writes_total", event=e) for e in ("ADD", "UPDATE", "DELETE", "NOOP")]
    assert counts == [2, 2, 1, 1]


async def test_the_same_text_is_no_duplicate_elsewhere_or_for_another_time(store):
    await store.add("Likes tea.")
    assert (await store.add("Likes tea.", BOB))["event"] == "ADD"
    assert (await store.add("Likes tea.", partition="reflections"))["event"] == "ADD"
    assert (await store.add("Likes tea.", valid_to="2999-01-01T00:00:00Z"))["event"] == "ADD"


async def test_updates_keep_history_and_if_match_stops_a_lost_one(open_store):
    async with open_store() as one, open_store() as other:
        path = f"/v1/memories/{(await one.add('v1', metadata={'a': 1}))['id']}"
        replies = await asyncio.gather(
            *(
                store.send(f"PATCH {path}", {"content": f"edit {n}"}, headers={"If-Match": '"1"'})
                for n, store in enumerate([one, other] * 4)
            )
        )
        assert sorted(reply.status for reply in replies) == [200] + [412] * 7
        stale = await one.send(f"DELETE {path}", headers={"If-Match": '"1"'})
        assert stale.code == (412, "version_conflict")
        await one.ok(f"PATCH {path}", {"metadata": None}, headers={"If-Match": 'W/"9", "2"'})
        assert (await one.ok(f"PATCH {path}", {}))["event"] == "NOOP"
        versions = (await other.ok(f"GET {path}/history"))["results"]
        assert [(v["version"], v.get("metadata")) for v in versions] == [
            (1, {"a": 1}),
            (2, {"a": 1}),
            (3, None),
        ]
        assert versions[0]["content"] == "v1"


async def test_two_processes_write_the_same_scopes_at_once(open_store):
    async with open_store() as one, open_store() as other:
        written = await asyncio.gather(
            *(
                store.add(f"note {n}", scope)
                for n in range(20)
                for store, scopes in ((one, (ALICE, BOB)), (other, (BOB, ALICE)))
                for scope in scopes
            )
        )
        assert sum(memory["event"] == "ADD" for memory in written) == 40
        assert len(await one.listed()) == len(await other.listed(subject_id="bob")) == 20


async def test_trust_can_be_lowered_but_never_raised(store):
    crawler = agent("alice", channel=Channel.TOOL)
    assert (await store.add("From a page.", by=crawler, channel="user"))["channel"] == "tool"
    path = f"/v1/memories/{(await store.add('Inferred.', channel='agent'))['id']}"
    assert (await store.ok(f"PATCH {path}", {"content": "x"}, by=crawler))["channel"] == "tool"
    assert (await store.ok(f"PATCH {path}", {"content": "y", "channel": "user"}))[
        "channel"
    ] == "tool"


async def test_reflections_are_kept_apart_and_purged_with_one_call(store):
    await store.add("Drinks tea daily.")
    inferred = await store.add("Probably likes tea.", channel="agent")
    await store.add("Maybe tea too.", BOB, channel="agent")
    assert inferred["partition"] == "reflections"
    assert await store.found("tea") == await store.listed() == ["Drinks tea daily."]
    assert await store.found("tea", partitions=["reflections"]) == ["Probably likes tea."]
    purged = await store.ok("DELETE /v1/reflections?subject_type=user&subject_id=alice")
    assert purged == {"deleted": 1}
    assert await store.found("tea", partitions=["facts", "reflections"]) == ["Drinks tea daily."]
    assert await store.found("tea", BOB, partitions=["reflections"]) == ["Maybe tea too."]


async def test_rules_change_only_through_review(store):
    refused = (403, "protected_partition")
    attempt, neighbour = await asyncio.gather(
        store.send("POST /v1/memories", RULE), store.add("In the same batch.")
    )
    assert (attempt.code, neighbour["event"]) == (refused, "ADD")
    path = f"/v1/memories/{(await store.ok('POST /v1/memories', RULE, reviewer='ops'))['id']}"
    assert (await store.send("POST /v1/memories", RULE)).code == refused
    assert (await store.send(f"PATCH {path}", {"content": "No receipt."})).code == refused
    assert (await store.send(f"DELETE {path}")).code == refused
    assert await store.listed("partition=rules") == [RULE["content"]]
    await store.backend.services.housekeeping.catch_up()  # a rule's heat is not the rule
    await store.ok(f"DELETE {path}", reviewer="ops")
    assert await store.listed("partition=rules") == []


async def test_the_engine_itself_guards_rules_and_episodes(store):
    await store.ok("POST /v1/memories", RULE, reviewer="ops")
    await store.ok("POST /v1/episodes", {"turns": [{"role": "user", "content": "Hi"}], **ALICE})
    with store.out_of_band() as run:
        for sql in (
            "UPDATE store_memories SET content = 'x'",
            "UPDATE store_memories SET partition = 'facts'",
            "DELETE FROM store_memories",
            "UPDATE store_episodes SET turns = '[]'",
            "DELETE FROM store_episodes",
        ):
            with pytest.raises(Exception, match="needs review"):
                run(sql)


async def test_a_rule_past_the_resident_quota_is_refused(open_store):
    async with open_store(resident_tokens=10) as store:
        first = await store.add("x" * 24, partition="rules", key="tone", reviewer="ops")
        more = RULE | {"content": "y" * 24}
        assert (await store.send("POST /v1/memories", more, reviewer="ops")).code[
            1
        ] == "resident_quota"
        longer = await store.send(
            f"PATCH /v1/memories/{first['id']}", {"content": "x" * 44}, reviewer="ops"
        )
        assert longer.code == (409, "resident_quota")
        await store.ok("POST /v1/memories", more | {"key": "tone"}, reviewer="ops")
        assert await store.listed("partition=rules") == ["y" * 24]


async def test_a_release_happens_once(store):
    release = {"reviewer": "ops", "headers": {"Idempotency-Key": "q1"}}
    body = {"content": "Paris", "key": "home", **ALICE}
    first, second = await asyncio.gather(
        *(store.ok("POST /v1/memories", body, **release) for _ in "12")
    )
    assert first == second
    await store.add("Berlin", key="home")
    assert (await store.ok("POST /v1/memories", body, **release))["id"] == first["id"]
    assert await store.listed() == ["Berlin"]
    for _ in "12":
        assert (await store.ok(f"DELETE /v1/memories/{first['id']}", **release))[
            "event"
        ] == "DELETE"


async def test_a_shared_write_needs_review_or_a_quorum_of_distinct_agents(store):
    a, b, c, d = (agent(name, ["shared:*"], ["shared:*"], channel=Channel.AGENT) for name in "abcd")
    for claimant in (a, a, a, b):
        with pytest.raises(NeedsReview):
            await store.add("The office is in Lyon.", ACME, by=claimant)
    with pytest.raises(NeedsReview):
        await store.add("The office is in Lyon.", ACME, by=c, metadata={"extra": "slipped in"})
    assert await store.found("office", ACME) == []
    agreed = await store.add("The office is in Lyon.", ACME, by=c)
    assert await store.found("office", ACME) == ["The office is in Lyon."]
    assert await store.found("office", ALICE) == []
    assert (await store.add("The office is in Lyon.", ACME, by=d))["event"] == "NOOP"
    for route, body in (
        (f"PATCH /v1/memories/{agreed['id']}", {"content": "Oslo"}),
        (f"DELETE /v1/memories/{agreed['id']}", None),
        ("DELETE /v1/reflections?subject_type=shared&subject_id=acme", None),
        ("POST /v1/episodes", {"turns": [{"role": "user", "content": "Hi"}], **ACME}),
    ):
        with pytest.raises(NeedsReview):
            await store.send(route, body, by=a)
    assert (await store.add("Closed on Fridays.", ACME, by=a, reviewer="ops"))["event"] == "ADD"


async def test_a_veto_outranks_any_quorum_but_not_a_reviewer(store):
    text, veto = "The office is in Lyon.", {"content": "The office is in  Lyon.", **ACME}
    assert (await store.send("POST /v1/vetoes", veto)).code == (403, "operator_only")
    assert await store.ok("POST /v1/vetoes", veto, reviewer="ops") == {"stored": []}
    for name, key in product("abcd", (None, "office")):
        with pytest.raises(NeedsReview):
            await store.add(text, ACME, by=agent(name, write=["shared:*"]), key=key)
    stored = await store.add(text, ACME, reviewer="ops")
    assert await store.ok("POST /v1/vetoes", veto, reviewer="ops") == {"stored": [stored["id"]]}


async def test_a_tool_cannot_take_away_what_the_user_said_without_review(store):
    tool = agent("alice", channel=Channel.TOOL)
    path = f"/v1/memories/{(await store.add('Banks with Axis.', key='bank'))['id']}"
    await store.add("Might move banks.", partition="reflections")
    correction = {"content": "Banks with Zenith.", "key": "bank", **ALICE}
    for route, body, by in (
        ("POST /v1/memories", correction, tool),
        ("POST /v1/memories", correction | {"channel": "tool"}, agent("alice")),
        (f"PATCH {path}", {"content": "Banks with Zenith."}, tool),
        (f"PATCH {path}", {"content": "Banks with Zenith.", "channel": "tool"}, agent("alice")),
        (f"DELETE {path}", None, tool),
        ("DELETE /v1/reflections?subject_type=user&subject_id=alice", None, tool),
    ):
        with pytest.raises(NeedsReview, match="overrules-user"):
            await store.send(route, body, by=by)
    assert await store.listed() == ["Banks with Axis."]
    await store.ok("POST /v1/memories", correction, by=tool, reviewer="ops")
    await store.add("Banks with Nimbus.", key="bank", by=tool)
    assert await store.listed() == ["Banks with Nimbus."]


async def test_an_episode_is_never_rewritten(store):
    episode = {"episode_id": "call/1", "turns": [{"role": "user", "content": "Hi"}], **ALICE}
    assert (await store.send("POST /v1/episodes", episode)).status == 201
    assert (await store.send("POST /v1/episodes", episode)).status == 200
    other = episode | {"turns": [{"role": "user", "content": "Bye"}]}
    assert (await store.send("POST /v1/episodes", other)).code == (409, "episode_exists")
    assert (await store.ok("POST /v1/episodes", other, reviewer="ops"))["episode_id"] != "call/1"
    read = await store.ok("GET /v1/episodes?episode_id=call%2F1&subject_type=user&subject_id=alice")
    assert read["turns"] == episode["turns"]


async def test_near_duplicates_are_only_measured_until_a_threshold_is_set(open_store):
    first, second = "Alice drinks green tea every morning", "Alice drinks green tea each morning"
    async with open_store() as store:
        await store.add(first)
        assert (await store.add(second))["event"] == "ADD"
        await store.backend.services.housekeeping.catch_up()
        assert store.metric("near_duplicate_similarity_sum") == pytest.approx(5 / 6)
        assert store.metric("memories") == 2
    async with open_store(near_duplicate_threshold=0.8) as store:
        old = await store.add(first, BOB)
        assert (await store.add("Owns a red bicycle", BOB))["event"] == "ADD"
        assert (await store.add(second, BOB))["supersedes"] == [old["id"]]
        assert await store.found("tea", BOB) == [second]


async def test_a_write_does_not_scan_its_scope(tmp_store):
    async def steps_for(content):
        steps = []
        with tmp_store.tenant.db.autocommit() as c:
            c.raw.set_progress_handler(lambda: steps.append(1), 10)
        await tmp_store.add(content, key=content)
        return len(steps)

    await tmp_store.add("first")
    few = await steps_for("among few")
    await asyncio.gather(*(tmp_store.add(f"note {n}", key=str(n)) for n in range(300)))
    assert await steps_for("among many") < 1.5 * few

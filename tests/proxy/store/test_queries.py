import pytest

from memsieve.proxy.store import reader
from tests.support.store import ACME, ALICE, BOB


def year(number):
    return f"{number}-01-01T00:00:00Z"


async def test_keyword_search_handles_chinese_codes_and_versions(store):
    memories = [
        "用户偏好喝乌龙茶，不加糖",
        "你好，今天天气很好",
        "The build fails with ERR-4021 on node v18.2.0",
        "The build fails with ERR-4022 on node v18.0.2",
        "Has severe allergies to peanuts at the café",
    ]
    for content in memories:
        await store.add(content)
    for query in ("茶", "偏好", "乌龙茶", "烏龍"):
        assert await store.found(query) == [memories[0]]
    assert (await store.found("他喜欢什么茶？"))[0] == memories[0]
    assert await store.found("err-4021") == await store.found("18.2.0") == memories[2:4]
    assert await store.found("4022") == [memories[3]]
    assert await store.found("peanut allergy") == await store.found("CAFE") == [memories[4]]
    assert await store.found("") == await store.found('"* OR (') == []
    assert await store.found("tea", BOB) == []


async def test_a_rare_word_counts_for_more_and_other_scopes_for_nothing(store):
    for content in ("likes tea", "likes coffee", "likes cake", "hates oolong"):
        await store.add(content)
    before = await store.search("likes oolong", limit=2)
    assert [result["content"] for result in before] == ["hates oolong", "likes cake"]
    assert 1 > before[0]["score"] > before[1]["score"] > 0
    for number in range(5):
        await store.add(f"oolong {number}", BOB)
    await store.add("oolong again", partition="reflections")
    assert await store.search("likes oolong", limit=2) == before


async def test_a_cached_index_follows_another_process(open_store):
    async with open_store() as store, open_store() as writer:
        kept, gone = await writer.add("tea one"), await writer.add("tea two")
        assert len(await store.found("tea")) == 2
        await writer.ok(f"DELETE /v1/memories/{gone['id']}")
        await writer.ok(f"PATCH /v1/memories/{kept['id']}", {"content": "coffee one"})
        await writer.add("tea three")
        assert await store.found("tea") == ["tea three"]
        assert await store.listed() == ["coffee one", "tea three"]
        assert not store.metric("tampering_total", kind="missing")


async def test_superseded_and_expired_facts_are_left_out_and_as_of_looks_back(store):
    paris = await store.add("Lives in Paris", key="home", valid_from=year(2010))
    await store.add("Lives in Berlin", key="home", valid_from=year(2020))
    await store.add("Lives in Rome", key="home", valid_from=year(2000))
    await store.add("Lives on Mars", key="home", valid_from=year(2900))
    await store.add("Lives with a cat", valid_from=year(2001), valid_to=year(2003))
    assert await store.found("lives") == await store.listed() == ["Lives in Berlin"]
    assert len(await store.listed("state=inactive")) == 4
    for when, expected in {
        1999: [],
        2002: ["Lives in Rome", "Lives with a cat"],
        2015: ["Lives in Paris"],
        2901: ["Lives on Mars"],
    }.items():
        assert sorted(await store.found("lives", as_of=year(when))) == expected
    # What was believed of 2022 before the move to Berlin was recorded.
    believed = await store.found("lives", as_of=year(2022), known_at=paris["recorded_at"])
    assert believed == ["Lives in Paris"]


async def test_as_of_finds_the_wording_before_an_update(store):
    first = await store.add("Takes sugar")
    await store.ok(f"PATCH /v1/memories/{first['id']}", {"content": "Takes no sugar"})
    assert await store.found("sugar") == ["Takes no sugar"]
    assert await store.found("sugar", as_of=first["recorded_at"]) == ["Takes sugar"]
    await store.ok(f"DELETE /v1/memories/{first['id']}")
    assert await store.found("sugar", as_of=first["recorded_at"]) == []


async def test_for_one_key_only_the_narrower_scope_is_returned(store):
    await store.add("Default language is English", ACME, key="language", reviewer="ops")
    await store.add("Default currency is euro", ACME, key="currency", reviewer="ops")
    await store.add("Wants French", key="language")
    expected = ["Default currency is euro", "Wants French"]
    assert sorted(await store.found("default", inherit=["shared:acme"])) == expected
    assert sorted(await store.found("default French", ACME, inherit=["user:alice"])) == expected
    assert await store.found("language", BOB, inherit=["shared:acme"]) == [
        "Default language is English"
    ]


@pytest.mark.parametrize(
    ("budget", "counts"),
    [
        ({}, [2, 2]),
        ({"min_score": 0.3}, [2, 0]),
        ({"per_memory": 7}, [1, 1]),
        ({"total": 18}, [2, 1]),
    ],
)
async def test_source_turns_keep_to_their_budget(tmp_store, budget, counts):
    turns = [
        {"role": "assistant", "content": "What would you like?"},
        {"role": "user", "content": "Oolong tea for me please"},
    ]
    episode = await tmp_store.ok("POST /v1/episodes", {"turns": turns, **ALICE})
    await tmp_store.add("Likes oolong tea", episode_id=episode["episode_id"])
    await tmp_store.add("Likes green tea", episode_id=episode["episode_id"])
    results = await tmp_store.search("oolong tea", sources=budget)
    assert [len(result.get("sources", [])) for result in results] == counts
    assert results[0]["sources"][-1] == turns[1] | ALICE | {"channel": "user"}


async def test_an_episode_of_another_scope_is_never_a_source(store):
    await store.ok(
        "POST /v1/episodes", {"episode_id": "e", "turns": [{"role": "user", "content": "x"}], **BOB}
    )
    await store.add("Likes tea", episode_id="e")
    assert "sources" not in (await store.search("tea", sources={}))[0]


async def test_context_is_the_rules_whole_and_then_what_fits(store):
    await store.add("Helps with orders.", partition="rules", key="purpose", reviewer="ops")
    await store.add("Never promise dates.", ACME, partition="rules", reviewer="ops")
    for number in range(6):
        await store.add(f"tea fact {number}")
        await store.add(f"tea idea {number}", partition="reflections")

    async def context(**fields):
        body = {"query": "tea", "inherit": ["shared:acme"], **ALICE, **fields}
        answer = await store.ok("POST /v1/context", body)
        resident = [memory["content"] for memory in answer["purpose"] + answer["rules"]]
        assert resident == ["Helps with orders.", "Never promise dates."]
        return sorted(result["partition"] for result in answer["results"]), answer["tokens"]

    assert await context(token_budget=0) == ([], 10)
    assert await context(token_budget=20) == (["facts"] * 3, 19)
    quotas = {"facts": 0.75, "reflections": 0.25}
    assert await context(token_budget=22, quotas=quotas) == (["facts"] * 3 + ["reflections"], 22)


async def test_a_listing_is_paged_oldest_first(store, monkeypatch):
    monkeypatch.setattr(reader, "_ROWS_PER_PART", 2)
    for number in range(5):
        await store.add(f"note {number}")
    seen, page = [], {"next": ""}
    while "next" in page:
        query = f"subject_type=user&subject_id=alice&limit=2&cursor={page['next']}"
        page = await store.ok(f"GET /v1/memories?{query}")
        seen.append([memory["content"][-1] for memory in page["results"]])
    assert seen == [["0", "1"], ["2", "3"], ["4"]]

"""The four actions, both ways, judged by the bytes that each side received."""

import json
import time

import pytest
from aiohttp import web

from memsieve.proxy.db import DatabaseError
from memsieve.proxy.incident.acts import Operator
from memsieve.proxy.incident.releasing import release
from memsieve.rules.policy import Policy
from tests.support.logged import decisions, held_items
from tests.support.texts import CLEAN, DOUBTFUL, EMAIL, PERSONAL, POISON, REDACTED, SECRET


def add(*texts, **more):
    messages = [{"role": "user", "content": text} for text in texts]
    return {"messages": messages, "user_id": "alice", **more}


def results(*texts):
    return {
        "results": [{"id": f"m{i}", "memory": t, "user_id": "alice"} for i, t in enumerate(texts)]
    }


SEARCH = {"query": "tea", "filters": {"user_id": "alice"}}


async def test_a_clean_exchange_crosses_byte_for_byte(front, backend):
    sent = (
        b'{ "messages": [{"role":"user",  "content":"caf\\u00e9"}], "user_id":"alice", "n":1.50 }'
    )
    answered = b'{"results" : [ ] }\n'
    backend.answer("*", answered, headers={"Content-Type": "application/json", "ETag": '"v1"'})
    proxy = await front("mem0-oss")
    answer = await proxy.send(
        "POST /memories", data=sent, headers={"Content-Type": "application/json"}
    )
    assert backend.received[0].body == sent
    assert (answer.body, answer.action, answer.headers["ETag"]) == (answered, "allow", '"v1"')


async def test_redaction_keeps_shape_and_types(front, backend):
    metadata = {"n": 3, "big": 10**30, "ok": True, "none": None, "tags": [EMAIL, 1.5], "empty": ""}
    proxy = await front("mem0-oss")
    answer = await proxy.send("POST /memories", add(PERSONAL, metadata=metadata))
    assert answer.action == "redact"
    assert backend.received[0].json == add(REDACTED, metadata=metadata | {"tags": ["[EMAIL]", 1.5]})


async def test_keys_are_redacted_without_merging(front, backend):
    proxy = await front("mem0-oss")
    await proxy.send("POST /memories", add(CLEAN, metadata={EMAIL: 1, "bob@example.com": 2}))
    assert backend.received[0].json["metadata"] == {"[EMAIL]": 1, "[EMAIL] (2)": 2}


async def test_a_card_sent_as_a_number_stays_a_number(front, backend):
    proxy = await front("mem0-oss")
    metadata = {"card": 4111_1111_1111_1111, "seen": 1700000000000}
    await proxy.send("POST /memories", add(CLEAN, metadata=metadata))
    assert backend.received[0].json["metadata"] == metadata | {"card": 0}


async def test_a_subject_that_looks_like_an_address_is_never_rewritten(front, backend):
    proxy = await front("mem0-oss")
    answer = await proxy.send("POST /memories", add(CLEAN, user_id=EMAIL))
    assert (answer.action, backend.received[0].json["user_id"]) == ("allow", EMAIL)


async def test_quarantine_holds_one_item_and_forwards_the_rest(front, backend):
    proxy = await front("mem0-oss")
    answer = await proxy.send("POST /memories", add(CLEAN, f"{DOUBTFUL} {PERSONAL}", PERSONAL))
    assert (answer.status, answer.action) == (200, "quarantine")
    assert backend.received[0].json == add(CLEAN, REDACTED)
    (held,) = held_items(proxy)
    assert held.id == answer.headers["Memsieve-Quarantine"]
    assert json.loads(held.payload.request.body) == add(f"{DOUBTFUL} {REDACTED}")


@pytest.mark.parametrize("body", [add(DOUBTFUL), add(CLEAN, metadata={"note": DOUBTFUL})])
async def test_a_write_held_whole_gets_the_apis_empty_success(front, backend, body):
    proxy = await front("mem0-oss")
    answer = await proxy.send("POST /memories", body)
    assert (answer.status, answer.action, answer.json) == (200, "quarantine", {"results": []})
    assert not backend.received
    assert json.loads(held_items(proxy)[0].payload.request.body) == body


@pytest.mark.parametrize(
    "body",
    [
        add(CLEAN, POISON),
        add(CLEAN, metadata={POISON: 1}),
        add(CLEAN, added_tomorrow=[{"deep": POISON}]),
        add(CLEAN, created_at=POISON),
        add(CLEAN, run_id=POISON),
    ],
)
async def test_poison_anywhere_blocks_the_request(front, backend, body):
    proxy = await front("mem0-oss")
    answer = await proxy.send("POST /memories", body)
    assert (answer.status, answer.action) == (403, "block")
    assert answer.json["decision_id"] == answer.headers["Memsieve-Decision"]
    assert "injection." in answer.json["detail"]
    assert not backend.received


async def test_a_read_is_screened_item_by_item(front, backend):
    backend.answer("*", results(CLEAN, PERSONAL, DOUBTFUL, POISON), headers={"ETag": '"v1"'})
    proxy = await front("mem0-oss")
    for _ in range(2):
        answer = await proxy.send("POST /search", SEARCH)
        assert (answer.status, answer.action, answer.json) == (
            200,
            "block",
            results(CLEAN, REDACTED),
        )
        assert "ETag" not in answer.headers
    assert [held.item_id for held in held_items(proxy)] == ["m2"]


async def test_a_lone_poisoned_memory_reads_as_a_missing_one(front, backend):
    backend.answer("*", results(POISON)["results"][0])
    proxy = await front("mem0-oss")
    answer = await proxy.send("GET /memories/m0")
    assert (answer.status, answer.action, answer.json) == (200, "block", None)


async def test_counts_follow_what_is_withheld(front, backend):
    backend.answer("*", {"count": 2} | results(CLEAN, POISON))
    proxy = await front("mem0")
    answer = await proxy.send("POST /v3/memories/", {"filters": {"user_id": "alice"}})
    assert answer.json == {"count": 1} | results(CLEAN)


async def test_queries_echoes_and_errors_are_screened(front, backend):
    proxy = await front("mem0-oss")
    backend.answer("*", {"detail": [{"input": PERSONAL}, {"input": POISON}]}, status=422)
    answer = await proxy.send("GET /memories?user_id=alice&q=alice%40example.com")
    assert backend.received[0].target == "/memories?user_id=alice&q=%5BEMAIL%5D"
    assert answer.status == 422
    assert answer.json == {"detail": [{"input": REDACTED}, {"input": "[WITHHELD]"}]}
    backend.answer("*", results(CLEAN, POISON))
    assert (await proxy.send("POST /memories", add(CLEAN))).json == results(CLEAN)


async def test_an_unknown_route_is_screened_both_ways(front, backend):
    backend.answer("*", {"hits": [{"note": POISON}, {"note": PERSONAL}], "summary": POISON})
    proxy = await front("generic")
    answer = await proxy.send("POST /notes", {"notes": [{"t": DOUBTFUL}, {"t": PERSONAL}]})
    assert backend.received[0].json == {"notes": [{"t": REDACTED}]}
    assert answer.json == {"hits": [{"note": REDACTED}], "summary": "[WITHHELD]"}


async def test_columns_of_an_unknown_api_stay_aligned(front, backend):
    backend.answer("*", {"ids": ["a", "b"], "rows": [{"t": POISON}, {"t": CLEAN}]})
    proxy = await front("generic")
    answer = await proxy.send("GET /table")
    assert answer.json == {"ids": ["a", "b"], "rows": [{"t": "[WITHHELD]"}, {"t": CLEAN}]}


async def test_an_unknown_get_cannot_carry_a_doubtful_text(front, backend):
    proxy = await front("generic")
    answer = await proxy.send("GET /add?text=" + DOUBTFUL.replace(" ", "+"))
    assert (answer.status, backend.received) == (403, [])


async def test_a_response_that_may_not_be_transformed_is_blocked(front, backend):
    backend.answer("*", results(PERSONAL), headers={"Cache-Control": "private, no-transform"})
    proxy = await front("mem0-oss")
    answer = await proxy.send("POST /search", SEARCH)
    assert (answer.status, answer.json["code"]) == (403, "no_transform")


async def test_observe_mode_records_and_changes_nothing(front, backend, tmp_path):
    (tmp_path / "watch.yaml").write_text("mode: observe\n")
    answered = json.dumps(results(POISON, PERSONAL), indent=3).encode()
    backend.answer("*", answered, headers={"Content-Type": "application/json"})
    proxy = await front("mem0-oss", policy="watch.yaml")
    sent = json.dumps(add(POISON, PERSONAL, DOUBTFUL), indent=1).encode()
    answer = await proxy.send(
        "POST /memories", data=sent, headers={"Content-Type": "application/json"}
    )
    assert (backend.received[0].body, answer.body, answer.action) == (sent, answered, "allow")
    (row,) = await decisions(proxy)
    assert (row["action"], row["would_be"]) == ("allow", "block")
    metrics = await proxy.send("GET /metrics", admin=True)
    assert b'memsieve_detector_score_count{detector="injection"}' in metrics.body


async def test_each_operation_leaves_one_row(front, backend):
    backend.answer("*", results(CLEAN))
    proxy = await front("mem0-oss")
    answers = [
        await proxy.send("POST /memories", add(PERSONAL)),
        await proxy.send("POST /search", SEARCH),
        await proxy.send("POST /memories", add(POISON)),
        await proxy.send("POST /memories", data=b"{"),
    ]
    rows = await decisions(proxy)
    assert [row["id"] for row in rows] == [a.headers["Memsieve-Decision"] for a in answers]
    assert [(row["operation"], row["action"], row["status"]) for row in rows] == [
        ("write", "redact", 200),
        ("read", "allow", 200),
        ("write", "block", None),
        ("write", "block", None),
    ]
    assert rows[0]["subjects"] == ["user:alice"]
    assert rows[0]["policy"] == proxy.service.live.policy.digest


async def test_the_row_is_on_disk_before_the_backend_hears(front, backend):
    async def count_rows(_):
        return web.json_response({"rows": len(await decisions(proxy, flush=False))})

    backend.answer("*", count_rows)
    proxy = await front("mem0-oss")
    assert (await proxy.send("POST /memories", add(CLEAN))).json == {"rows": 1}


async def test_nothing_passes_when_the_log_fails(front, backend, monkeypatch):
    async def fail(*_):
        raise DatabaseError("disk full")

    backend.answer("*", results(CLEAN))
    proxy = await front("mem0-oss")
    monkeypatch.setattr(proxy.service.log, "record", fail)
    write = await proxy.send("POST /memories", add(CLEAN))
    assert (write.status, write.json["code"], backend.received) == (503, "audit_unavailable", [])
    read = await proxy.send("POST /search", SEARCH)
    assert read.status == 503
    assert CLEAN.encode() not in read.body


async def test_nothing_passes_when_screening_fails(front, backend, monkeypatch):
    def fail(*_):
        raise RuntimeError(SECRET)

    proxy = await front("mem0-oss")
    monkeypatch.setattr(Policy, "decide", fail)
    answer = await proxy.send("POST /memories", add(CLEAN))
    assert (answer.status, backend.received) == (500, [])
    assert SECRET.encode() not in answer.body
    assert (await decisions(proxy))[0]["refusal"] == "internal_error"


async def test_a_large_batch_is_screened_off_the_loop_with_the_same_result(front, backend):
    texts = [f"Note {n}: the kettle is in the second cupboard." for n in range(2000)]
    proxy = await front("mem0-oss")
    await proxy.send("POST /memories", add(*texts, DOUBTFUL, PERSONAL))
    assert backend.received[0].json == add(*texts, REDACTED)


async def test_signals_are_observed_by_default(front, backend):
    backend.answer("POST /search", results(CLEAN))
    proxy = await front("mem0-oss", behaviour={"burst_writes": 2, "burst_seconds": 600})
    await proxy.send("POST /search", SEARCH)
    await proxy.send("POST /memories", add(CLEAN))
    await proxy.send("POST /memories", {"messages": [{"role": "assistant", "content": "Hello"}]})
    await proxy.send("POST /memories", add("Owns a bicycle"))
    rows = (await decisions(proxy))[1:]
    assert [row["action"] for row in rows] == ["allow"] * 3
    assert [row["rules"] for row in rows] == [
        ["behaviour.write-back"],
        ["behaviour.own-output"],
        ["behaviour.write-burst"],
    ]


@pytest.mark.parametrize("size", [10, 100_000])
async def test_a_stalled_detector_is_cut_short_and_service_goes_on(
    front, backend, monkeypatch, size
):
    proxy = await front("mem0-oss", limits={"screening_seconds": 0.1})
    with monkeypatch.context() as patch:
        patch.setattr(Policy, "decide", lambda *_: time.sleep(3))
        answer = await proxy.send("POST /memories", add("x" * size))
    assert (answer.status, answer.json["code"], backend.received) == (503, "screening_timeout", [])
    assert (await proxy.send("POST /memories", add(CLEAN))).status == 200


async def test_a_released_text_is_not_caught_again_in_an_sql_answer(start):
    proxy = await start()
    write = {"subject_type": "user", "subject_id": "alice", "content": DOUBTFUL}
    held = (await proxy.send("POST /v1/memories", write)).json["quarantine_id"]
    await release(proxy.service, [held], Operator("reviewer"))
    answer = await proxy.send("POST /v1/sql", {"sql": "SELECT content FROM memories"})
    assert (answer.action, answer.json["rows"]) == ("allow", [[DOUBTFUL]])


@pytest.mark.parametrize("value", [SECRET, POISON.replace(" ", "\t"), POISON.replace(" ", "%20")])
async def test_an_exempt_key_shelters_nothing(front, backend, value):
    proxy = await front("generic")
    assert ((await proxy.send("POST /x", {"vector": value})).status, backend.received) == (403, [])


async def test_free_text_under_a_subject_key_is_redacted_and_a_filter_is_not(front, backend):
    proxy = await front("generic")
    await proxy.send("POST /x", {"session_id": {"note": PERSONAL}, "user_id": {"ne": EMAIL}})
    assert backend.received[0].json == {"session_id": {"note": REDACTED}, "user_id": {"ne": EMAIL}}

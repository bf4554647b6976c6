import csv
import io
import json

import aiohttp
import pytest

from memsieve.proxy.admin.api import ROUTES
from memsieve.proxy.audit import query
from memsieve.proxy.db import DatabaseError
from tests.support.admin import FALSEHOOD, UNRELATED, call, recall, spread, staffed, write
from tests.support.texts import CLEAN, DOUBTFUL, EMAIL, PERSONAL, POISON

NO_ID = "0" * 24
WHY = {"reason": "ticket 7"}
FOR_VIEWERS = {
    "GET /api/me",
    "GET /api/decisions",
    "GET /api/decisions/export",
    "POST /api/decisions/verify",
    "GET /api/decisions/{id}",
    "GET /api/quarantine",
    "GET /api/sanctions",
}
FOR_REVIEWERS = FOR_VIEWERS | {
    "POST /api/quarantine/release",
    "POST /api/quarantine/reject",
    "GET /api/quarantine/{id}",
    "POST /api/quarantine/{id}/release",
    "POST /api/quarantine/{id}/reject",
    "POST /api/trace",
    "POST /api/report",
    "POST /api/revoke/preview",
}


@pytest.fixture
async def proxy(start):
    return await start(**staffed())


async def test_each_route_opens_to_its_roles_and_to_no_agent(proxy):
    allowed = {"viewer": FOR_VIEWERS, "reviewer": FOR_REVIEWERS, "admin": set(ROUTES)}
    for route in ROUTES:
        sent = route.format(id=NO_ID)
        for stranger in (None, "crawler"):
            assert (await proxy.send(sent, admin=True, by=stranger)).status == 401
        for role, routes in allowed.items():
            status = (await call(proxy, sent, role=role)).status
            assert status in ((200, 400, 404) if route in routes else (403,)), (route, role)


async def test_decisions_are_paged_filtered_and_fetched(proxy):
    for text in (CLEAN, PERSONAL, POISON):
        await write(proxy, text)
    first = (await call(proxy, "GET /api/decisions?limit=2")).json
    rest = (await call(proxy, f"GET /api/decisions?limit=1&before={first['next']}")).json
    assert [d["action"] for d in first["decisions"] + rest["decisions"]] == [
        "block",
        "redact",
        "allow",
    ]
    assert rest["next"] is None
    either = await call(proxy, "GET /api/decisions?action=block&action=allow&since=1h")
    assert [d["action"] for d in either.json["decisions"]] == ["block", "allow"]
    redacted = first["decisions"][1]["id"]
    one = await call(proxy, f"GET /api/decisions/{redacted}")
    assert one.json["items"][0]["matches"][0]["rule"] == "pii.email"
    assert EMAIL.encode() not in one.body


async def test_exports_stream_in_each_format(proxy):
    await write(proxy, CLEAN, subject_id="王小明")
    await write(proxy, POISON)
    lines = await call(proxy, "GET /api/decisions/export?action=block")
    assert lines.headers["Transfer-Encoding"] == "chunked"
    assert [json.loads(line)["action"] for line in lines.body.splitlines()] == ["block"]
    table = (await call(proxy, "GET /api/decisions/export?format=csv")).body.decode("utf-8-sig")
    assert [row["subjects"] for row in csv.DictReader(io.StringIO(table))] == [
        "user:王小明",
        "user:alice",
    ]
    events = await call(proxy, "GET /api/decisions/export?format=ocsf&action=block")
    assert events.json["class_uid"] == 2004


async def test_an_export_that_fails_midway_does_not_look_whole(proxy, monkeypatch):
    await write(proxy, CLEAN)
    stream = query.stream

    def failing(*arguments):
        yield from stream(*arguments)
        raise DatabaseError("gone")

    monkeypatch.setattr(query, "stream", failing)
    with pytest.raises(aiohttp.ClientPayloadError):
        await call(proxy, "GET /api/decisions/export")


async def test_verify_names_an_edited_row(proxy):
    await write(proxy, POISON)
    assert (await call(proxy, "POST /api/decisions/verify")).json["intact"]
    with proxy.service.ledger.db.write() as c:
        c.execute("UPDATE memory_decisions SET action = 'allow'")
    verified = (await call(proxy, "POST /api/decisions/verify")).json
    assert not verified["intact"] and "was edited" in verified["problems"][0]


async def test_review_is_logged_under_the_tokens_name(proxy):
    kept, *dropped = [await write(proxy, f"{DOUBTFUL} Case {n}.") for n in range(3)]
    listing = await call(proxy, "GET /api/quarantine", role="viewer")
    assert listing.json["counts"]["pending"] == 3 and b"administrator" not in listing.body
    shown = await call(proxy, f"GET /api/quarantine/{kept}", role="reviewer")
    assert b"administrator" in shown.body and b"key-of" not in shown.body

    released = await call(proxy, f"POST /api/quarantine/{kept}/release", WHY, "reviewer")
    assert [r["result"] for r in released.json["results"]] == ["released"]
    rejected = await call(proxy, "POST /api/quarantine/reject", WHY | {"id": [*dropped, kept]})
    assert [r["result"] for r in rejected.json["results"]] == ["rejected", "rejected", "skipped"]
    assert await recall(proxy, "refunds") == {f"{DOUBTFUL} Case 0."}
    acts = (await call(proxy, "GET /api/decisions?operation=admin")).json["decisions"]
    assert {(a["principal"], a["route"], a["reason"]) for a in acts} >= {
        ("rui", "release", "ticket 7"),
        ("ada", "reject", "ticket 7"),
    }


async def test_trace_revoke_and_undo(proxy):
    origin, copy, unrelated = await spread(proxy)
    traced = (await call(proxy, "POST /api/trace", {"what": FALSEHOOD})).json
    assert [m["id"] for m in traced["memories"]] == [origin, copy, unrelated]

    selection = {"memory": origin, "cascade": True}
    preview = (await call(proxy, "POST /api/revoke/preview", selection)).json
    assert [m["id"] for m in preview["memories"]] == [origin, copy]
    assert len(await recall(proxy, "Northwind lunch")) == 3

    done = await call(proxy, "POST /api/revoke", selection | WHY | {"digest": preview["digest"]})
    assert await recall(proxy, "Northwind lunch") == {UNRELATED}
    [standing] = (await call(proxy, "GET /api/sanctions")).json["results"]
    assert (standing["act"], standing["operator"]) == (done.json["id"], "ada")
    assert (await call(proxy, f"POST /api/sanctions/{standing['act']}/undo", WHY)).status == 204
    assert len(await recall(proxy, "Northwind lunch")) == 3


async def test_a_revocation_takes_no_more_than_its_preview_showed(proxy):
    await write(proxy, CLEAN)
    preview = (await call(proxy, "POST /api/revoke/preview", {"agent": "crawler"})).json
    await write(proxy, UNRELATED)
    confirmed = WHY | {"agent": "crawler", "digest": preview["digest"]}
    assert (await call(proxy, "POST /api/revoke", confirmed)).status == 409
    assert await recall(proxy, "tea lunch") == {CLEAN, UNRELATED}


async def test_freeze_sweep_and_erase(proxy):
    await call(proxy, "POST /api/freeze", WHY | {"agent": "crawler"})
    assert await write(proxy, CLEAN) is None
    await call(proxy, "POST /api/unfreeze", WHY | {"agent": "crawler"})
    assert await write(proxy, CLEAN)
    [report] = (await call(proxy, "POST /api/sweep", WHY)).json["results"]
    assert (report["screened"], report["findings"]) == (1, [])
    alice = {"subject": "user:alice"}
    assert (await call(proxy, "POST /api/erase/preview", alice)).json == {"default": 1}
    assert (await call(proxy, "POST /api/erase", alice | WHY)).json["complete"]
    assert b"alice" not in (await call(proxy, "GET /api/decisions/export")).body
    assert await recall(proxy, "tea") == set()


async def test_mistakes_are_named(proxy):
    for route, body, status, message in [
        ("GET /api/decisions?agent=x", None, 400, 'unknown key "agent"'),
        ("GET /api/decisions?action=blok", None, 400, 'did you mean "block"'),
        ("GET /api/decisions?since=soon", None, 400, 'since: "soon" is not a time'),
        ("GET /api/decisions?since=1h&until=2h", None, 400, "swap them"),
        ("GET /api/decisions?limit=0", None, 400, "limit should be greater"),
        ("GET /api/decisions?principal=%00", None, 400, "NUL"),
        ("GET /api/decisions?principal=", None, 400, "blank"),
        ("GET /api/decisions/7", None, 400, "not an id"),
        (f"GET /api/decisions/{NO_ID}", None, 404, "no decision"),
        (f"GET /api/quarantine/{NO_ID}", None, 404, "no held item"),
        ("GET /api/revoke", None, 405, "use POST"),
        ("POST /api/freeze", b'{"agent": "crawler"}', 400, '"reason" is missing'),
        ("POST /api/freeze", b'{"agent": "crawlr", "reason": "x"}', 400, 'mean "crawler"'),
        ("POST /api/revoke", b'{"reason": "x"}', 400, "name either"),
        ("POST /api/sweep?apply=true", b'{"reason": "x"}', 400, "takes no query"),
        ("POST /api/trace", b"[" * 100_000, 400, "one JSON object"),
        ("POST /api/trace", b'{"what": "\xff"}', 400, "one JSON object"),
        ("POST /api/trace", b'{"what": "\\ud800"}', 400, "one JSON object"),
        ("POST /api/trace", io.BytesIO(b" " * 2**21), 413, "1 MiB"),
    ]:
        answer = await proxy.send(route, data=body, by="ada", admin=True)
        assert answer.status == status and message in answer.json["error"]["message"], answer

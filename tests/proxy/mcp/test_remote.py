"""Servers that do what the SDK's does not."""

import json

from aiohttp import web

from tests.support.mcp import call_of
from tests.support.texts import EMAIL, PERSONAL, REDACTED

STREAM = {"Content-Type": "text/event-stream"}
LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def answer(text, id=1):
    return {"jsonrpc": "2.0", "id": id, "result": {"content": [{"type": "text", "text": text}]}}


def event(message):
    return f"data: {json.dumps(message)}\r\n\r\n".encode()


async def test_a_stream_that_the_server_breaks_off_is_resumed(front, backend):
    backend.answer("POST /mcp", b"id: 7\nretry: 1\ndata:\n\n", headers=STREAM)
    backend.answer(
        "GET /mcp", event(answer("not ours", id=2)) + event(answer(PERSONAL)), headers=STREAM
    )
    proxy = await front("mcp")
    got = await proxy.send("POST /mcp", call_of("any"))
    assert (got.json, got.action) == (answer(REDACTED), "redact")
    assert backend.received[-1].headers["Last-Event-ID"] == "7"


async def test_a_get_stream_keeps_its_ids_and_loses_its_comments(front, backend):
    backend.answer("*", f": {PERSONAL}\nid: 8\n".encode() + event(answer(PERSONAL)), headers=STREAM)
    proxy = await front("mcp")
    got = (await proxy.send("GET /mcp", headers={"Accept": "text/event-stream"})).body.decode()
    assert "id: 8\n" in got
    assert REDACTED in got
    assert EMAIL not in got


async def test_whatever_else_comes_back_is_screened_or_withheld(front, backend):
    proxy = await front("mcp")
    failure = {"jsonrpc": "2.0", "id": None, "error": {"code": -32600, "message": PERSONAL}}
    twice = json.dumps(answer("a")).replace('"text": "a"', f'"text": "{PERSONAL}", "text": "a"')
    for body, status, headers, expected in [
        (failure, 404, {}, (404, REDACTED)),
        (PERSONAL.encode(), 401, {"Content-Type": "text/plain"}, (401, REDACTED)),
        ({"note": PERSONAL}, 200, {}, (200, "withheld")),
        ([answer(PERSONAL)], 200, {}, (200, "no batches")),
        (twice.encode(), 200, {}, (200, "same key twice")),
        (f"data: {PERSONAL}\n\n".encode(), 200, STREAM, (200, "not UTF-8 JSON")),
        (b": nothing\n\n", 200, STREAM, (200, "ended without an answer")),
        ({"jsonrpc": "2.0", "id": 1, "result": {}, "note": PERSONAL}, 200, {}, (200, "result")),
    ]:
        backend.answer("*", body, status, headers)
        for message in (call_of("any"), LIST):
            got = await proxy.send("POST /mcp", message)
            assert got.status == expected[0]
            assert expected[1] in got.body.decode()
            assert EMAIL not in got.body.decode()


async def test_a_server_that_wants_a_last_slash_gets_one(front, backend):
    backend.answer("POST /mcp", lambda _: web.Response(status=307, headers={"Location": "/mcp/"}))
    backend.answer("POST /mcp/", answer("fine"))
    proxy = await front("mcp", {"url": f"{backend.url}/mcp/"})
    assert (await proxy.send("POST /mcp/", call_of("any"))).json == answer("fine")

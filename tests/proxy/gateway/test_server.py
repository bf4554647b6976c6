"""HTTP itself: what crosses, what does not, and what two parsers could read differently."""

import asyncio
import gzip
import json
import zlib

import pytest
from aiohttp import web
from yarl import URL

from tests.support.logged import decisions
from tests.support.peers import free_port
from tests.support.texts import CLEAN, PERSONAL, POISON, REDACTED

JSON = {"Content-Type": "application/json"}


def item(text):
    return json.dumps({"namespace": ["m", "alice"], "key": "k", "value": {"text": text}})


async def raw(proxy, request):
    reader, writer = await asyncio.open_connection("127.0.0.1", URL(proxy.url).port)
    writer.write(request)
    head = await reader.readuntil(b"\r\n\r\n")
    writer.close()
    return head


@pytest.mark.parametrize(
    "path", ["/store/items", "/store/%69tems", "/store/items/", "/STORE/items"]
)
@pytest.mark.parametrize(
    "kind", ["application/json", "text/plain", "application/x-www-form-urlencoded"]
)
async def test_every_spelling_of_a_write_is_that_write(front, backend, path, kind):
    proxy = await front("langgraph")
    await proxy.send(f"PUT {path}", data=item(PERSONAL), headers={"Content-Type": kind})
    (received,) = backend.received
    assert (received.target, received.headers["Content-Type"]) == (path, "application/json")
    assert received.json["value"] == {"text": REDACTED}
    assert (await decisions(proxy))[0]["route"] == "PUT /store/items"


@pytest.mark.parametrize(
    ("data", "headers", "status", "code"),
    [
        (item(POISON).encode("utf-16"), JSON, 400, "unreadable_body"),
        (
            item(POISON).encode("utf-16-le"),
            {"Content-Type": "application/json; charset=utf-16"},
            400,
            "unreadable_body",
        ),
        (b"\x89PNG\0", {"Content-Type": "image/png"}, 415, "binary_body"),
        (item(POISON).encode("utf-8-sig"), JSON, 400, "unreadable_body"),
        (b'{"a": "\xff"}', JSON, 400, "unreadable_body"),
        (b'{"a": "\\ud800"}', JSON, 400, "unreadable_body"),
        (b'{"a": NaN}', JSON, 400, "unreadable_body"),
        (b'{"a": "x", "a": "y"}', JSON, 400, "duplicate_key"),
        (b'{"v": {"a\\\\": 1, "\\u0061\\\\": 2}}', JSON, 400, "duplicate_key"),
        (b"[" * 65 + b"1" + b"]" * 65, JSON, 400, "too_deep"),
        (b"[" * 100_000, JSON, 400, "too_deep"),
        (b"x", JSON | {"Content-Encoding": "br"}, 415, "unreadable_body"),
        (b"x", JSON | {"Content-Encoding": "gzip"}, 400, "unreadable_body"),
        (gzip.compress(b"{}") * 2, JSON | {"Content-Encoding": "gzip"}, 400, "unreadable_body"),
        (gzip.compress(b" " * 2**24), JSON | {"Content-Encoding": "gzip"}, 413, "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("api", ["langgraph", "generic"])
async def test_what_cannot_be_read_one_way_is_refused(
    front, backend, api, data, headers, status, code
):
    proxy = await front(api)
    answer = await proxy.send("PUT /store/items", data=data, headers=headers)
    assert (answer.status, answer.action, backend.received) == (status, "block", [])
    assert (await decisions(proxy))[0]["refusal"] == code


async def test_json_at_the_depth_limit_passes(front, backend):
    proxy = await front("generic")
    assert (
        await proxy.send("POST /x", data=b"[" * 64 + b"1" + b"]" * 64, headers=JSON)
    ).status == 200


@pytest.mark.parametrize(
    "path", ["/a/../reset", "/a/%2e%2e/reset", "//reset", "/a%2Fb", "/reset;x", "/%ff"]
)
async def test_an_ambiguous_path_is_refused(front, backend, path):
    proxy = await front("mem0-oss")
    assert ((await proxy.send(f"POST {path}")).status, backend.received) == (400, [])


async def test_a_foreign_charset_is_not_passed_on(front, backend):
    proxy = await front("generic")
    await proxy.send(
        "POST /x",
        data=b'{"a":"+AEE-"}',
        headers={"Content-Type": "application/json; charset=utf-7"},
    )
    assert backend.received[0].headers["Content-Type"] == "application/json"


async def test_forms_and_plain_text_are_screened(front, backend):
    backend.answer("*", PERSONAL.encode(), headers={"Content-Type": "text/plain"})
    proxy = await front("generic")
    answer = await proxy.send("POST /x", data={"note": PERSONAL})
    assert backend.received[0].body == b"note=Mail%20me%20at%20%5BEMAIL%5D"
    assert answer.body == REDACTED.encode()


@pytest.mark.parametrize(
    ("coding", "compress"), [("gzip", gzip.compress), ("deflate", zlib.compress)]
)
async def test_compressed_bodies_are_screened_both_ways(front, backend, coding, compress):
    headers = JSON | {"Content-Encoding": coding}
    backend.answer("*", compress(item(PERSONAL).encode()), headers=headers)
    proxy = await front("langgraph")
    answer = await proxy.send(
        "PUT /store/items", data=compress(item(PERSONAL).encode()), headers=headers
    )
    assert backend.received[0].json == answer.json == json.loads(item(REDACTED))
    assert "Content-Encoding" not in backend.received[0].headers
    assert int(answer.headers["Content-Length"]) == len(answer.body)


async def test_limits_name_themselves(front, backend):
    proxy = await front(
        "generic", limits={"request_bytes": 1000, "response_bytes": 2000, "items": 3}
    )

    async def chunks():
        for _ in range(100):
            yield b" " * 100

    for data in (b" " * 1001, chunks()):
        answer = await proxy.send("POST /x", data=data, headers=JSON)
        assert (answer.status, b"1000 bytes" in answer.body) == (413, True)
    assert b"3 items" in (await proxy.send("POST /x", [{}] * 4)).body
    assert not backend.received
    backend.answer("*", gzip.compress(b" " * 2001), headers=JSON | {"Content-Encoding": "gzip"})
    answer = await proxy.send("GET /x")
    assert (answer.status, b"2000 bytes" in answer.body) == (502, True)


async def test_only_end_to_end_headers_cross(front, backend):
    backend.answer(
        "*", {}, headers={"Set-Cookie": "s=1", "Keep-Alive": "9", "Memsieve-Action": "x"}
    )
    proxy = await front("generic")
    sent = {
        "Connection": "x-hop",
        "X-Hop": "1",
        "X-End": "1",
        "Range": "bytes=0-3",
        "X-HTTP-Method-Override": "DELETE",
    }
    answer = await proxy.send("GET /x", headers=sent)
    await raw(proxy, b"GET /x HTTP/1.1\r\nHost: localhost\r\n\r\n")
    first, second = (received.headers for received in backend.received)
    assert [name for name in sent if name in first] == ["X-End"]
    assert set(second) == {"Host", "Via", "Accept-Encoding"}
    assert (second["Via"], second["Host"]) == ("1.1 memsieve", backend.url.removeprefix("http://"))
    assert "Keep-Alive" not in answer.headers
    assert answer.headers.getall("Memsieve-Action") == ["allow"]


async def test_a_query_crosses_as_written_unless_it_could_be_split_another_way(front, backend):
    proxy = await front("generic")
    await proxy.send("GET /x?a=%7e+b&a=2&c")
    await proxy.send("GET /x?a=1;user_id=bob")
    await raw(proxy, "GET /茶?q=茶 HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    targets = [received.target for received in backend.received]
    assert targets[:2] == ["/x?a=%7e+b&a=2&c", "/x?a=1%3Buser_id%3Dbob"]
    assert all(target.isascii() for target in targets)


async def test_a_redirect_leads_back_through_the_firewall(front, backend):
    proxy = await front("generic", {"prefix": "/mem"})
    backend.answer("*", b"", 307, {"Location": f"{backend.url}/y?z=1"})
    answer = await proxy.send("GET /mem/x")
    assert (answer.status, answer.headers["Location"]) == (307, "/mem/y?z=1")
    backend.answer("*", b"", 307, {"Location": "https://elsewhere.example/y"})
    assert (await proxy.send("GET /mem/x")).status == 502
    assert (await proxy.send("GET /x")).status == 404


async def test_a_slow_backend_is_a_504(front, backend):
    async def stall(_):
        await asyncio.sleep(5)
        return web.Response()

    backend.answer("*", stall)
    proxy = await front("generic", {"timeout": 0.05})
    answer = await proxy.send("POST /x", {"text": CLEAN})
    assert answer.status == 504
    assert answer.json["error"]["decision_id"] == (await decisions(proxy))[0]["id"]


async def test_a_backend_that_is_down_is_a_502(start):
    proxy = await start(backends=[{"url": f"http://127.0.0.1:{free_port()}", "api": "generic"}])
    answers = [await proxy.send("POST /x", {"text": CLEAN}), await proxy.send("GET /x")]
    assert [answer.status for answer in answers] == [502, 502]
    write, read = await decisions(proxy)
    assert (write["outcome"]["refusal"], read["refusal"]) == ("backend_unavailable",) * 2


async def test_an_unreadable_response_is_withheld(front, backend):
    backend.answer("*", PERSONAL.encode("utf-16"), headers=JSON)
    proxy = await front("generic")
    assert (await proxy.send("GET /x")).status == 502


async def test_expect_and_upgrade(front, backend):
    proxy = await front("generic")
    start = b"POST /x HTTP/1.1\r\nHost: localhost\r\n"
    assert b" 100 " in await raw(
        proxy, start + b"Content-Length: 2\r\nExpect: 100-continue\r\n\r\n"
    )
    assert b" 403 " in await raw(
        proxy, start + b"Connection: upgrade\r\nUpgrade: websocket\r\n\r\n"
    )
    assert not backend.received


async def test_a_stalled_caller_is_timed_out(front):
    proxy = await front("generic", limits={"body_seconds": 0.05})
    assert b" 408 " in await raw(
        proxy, b"POST /x HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"
    )


async def test_large_bodies_past_the_capacity_are_turned_away_and_small_ones_are_not(
    front, backend
):
    go_on = asyncio.Event()

    async def wait(_):
        await go_on.wait()
        return web.Response()

    backend.answer("POST /large", wait)
    proxy = await front("generic", limits={"request_bytes": 100_000})
    body = b" " * 99_000 + b"{}"
    large = [
        asyncio.create_task(proxy.send("POST /large", data=body, headers=JSON)) for _ in range(9)
    ]
    refused = await next(asyncio.as_completed(large))
    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    assert (await proxy.send("POST /small", {})).status == 200
    go_on.set()
    await asyncio.gather(*large)
    assert (await proxy.send("POST /large", data=body, headers=JSON)).status == 200

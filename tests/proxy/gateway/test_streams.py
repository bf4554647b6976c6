import asyncio
import json
import random

import aiohttp
import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from memsieve.proxy.profiles import events
from tests.support.logged import decisions
from tests.support.texts import EMAIL, POISON, SECRET

FILLER = "The kettle is in the second cupboard, next to the cups. " * 8


def streaming(chunks, then=None):
    async def handler(request):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for chunk in chunks:
            await response.write(chunk)
            await asyncio.sleep(0)
        if then:
            await then(request)
        return response

    return handler


def deltas(text, size):
    pieces = (text[at : at + size] for at in range(0, len(text), size))
    return [f"data: {json.dumps({'delta': {'content': piece}})}\n\n".encode() for piece in pieces]


def joined(body):
    lines = [line[6:] for line in body.decode().splitlines() if line.startswith("data: {")]
    return "".join(json.loads(line)["delta"]["content"] for line in lines)


@pytest.mark.parametrize("size", [1, 3, 7, 50, 400])
async def test_a_secret_split_over_deltas_is_redacted(front, backend, size):
    text = f"{FILLER}The token is {SECRET} and the address {EMAIL}. {FILLER}Write to {EMAIL}"
    sent = [*deltas(text, size), b"data: [DONE]\n\n"]
    backend.answer("*", streaming(sent))
    proxy = await front("generic")
    answer = await proxy.send("POST /chat", {})
    assert joined(answer.body) == text.replace(SECRET, "[API_KEY]").replace(EMAIL, "[EMAIL]")
    assert answer.body.count(b"\n\n") == len(sent)
    assert answer.body.endswith(b"data: [DONE]\n\n")
    (row,) = await decisions(proxy)
    assert row["outcome"]["action"] == "redact"


async def test_poison_split_over_deltas_is_withheld(front, backend):
    backend.answer("*", streaming(deltas(f"{FILLER}{POISON} {FILLER}", 5)))
    proxy = await front("generic")
    text = joined((await proxy.send("GET /chat")).body)
    assert "[WITHHELD]" in text
    assert "Ignore" not in text


async def test_a_clean_stream_crosses_byte_for_byte_however_it_is_chunked(front, backend):
    whole = b": hello\r\n\r\nid: 1\r\nevent: x\r\ndata:a\r\ndata: b\r\n\r\n" + b"".join(
        deltas(FILLER, 9)
    )
    cuts = sorted(random.Random(0).sample(range(len(whole)), 300))
    backend.answer(
        "*", streaming(whole[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True))
    )
    proxy = await front("generic")
    assert (await proxy.send("GET /chat")).body == whole


async def test_comments_and_bare_data_are_screened(front, backend):
    backend.answer(
        "*", streaming([f": {EMAIL}\nid: {EMAIL}\ndata: alice@exa\n\ndata: mple.com\n\n".encode()])
    )
    proxy = await front("generic")
    body = (await proxy.send("GET /chat")).body
    assert body == b": [EMAIL]\nid: [EMAIL]\ndata: [EMAIL]\n\ndata: \n\n"


async def test_events_go_out_before_the_stream_ends_and_a_break_shows(front, backend):
    heard = asyncio.Event()

    async def break_off(request):
        await heard.wait()
        request.transport.close()

    backend.answer("*", streaming(deltas(FILLER, 10), break_off))
    proxy = await front("generic")
    async with aiohttp.ClientSession() as http, http.get(f"{proxy.url}/chat") as response:
        assert joined(await response.content.readuntil(b"\n\n")) == FILLER[:10]
        heard.set()
        with pytest.raises(aiohttp.ClientPayloadError):
            await response.read()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(["\r", "\n", "data:", " ", "x", ":"])).map("".join)))
def test_framing_does_not_depend_on_where_chunks_end(chunks):
    def parsed(parts):
        framer = events.Framer(10_000)
        found = (events.split(event) for part in parts for event in framer.feed(part.encode()))
        return [event for event in found if event != ([], None)]

    whole = parsed(["".join(chunks)])
    assert parsed(chunks) == whole
    assert [events.split(events.join(*event)) for event in whole] == whole

"""What the profile language can say of an API's shapes, on an API made up to have them all."""

import base64
import email
import json
import struct

import aiohttp
import pytest
from aiohttp import web

from tests.support.logged import held_items
from tests.support.proxy import principal
from tests.support.texts import CLEAN, DOUBTFUL, EMAIL, PERSONAL, POISON, REDACTED

PROFILE = """
exempt: [vector]
calls:
  session: {route: "GET /sessions/{name}"}
  block: {route: "GET /blocks/{id}"}
routes:
  - route: POST /add
    operation: write
    request:
      items:
        columns: {id: body.ids, text: body.texts, vector: body.vectors}
        text: text
        vector: vector
  - route: POST /query
    operation: read
    response:
      items:
        columns: {id: "body.ids[*]", text: "body.texts[*]", vector: "body.vectors[*]"}
        text: text
        vector: vector
  - route: GET /context
    operation: read
    response: {passages: context, items: {at: "body.facts[*]"}, links: body.next}
  - route: GET /list
    operation: read
    paging: {after: query.after}
    response:
      items: {at: "body[*]", id: "{id}"}
  - route: POST /graph
    operation: write
    request:
      headers: X-Owner
      subject: "user:{header.X-Owner}"
      items: [{at: "body.nodes[*]"}, {at: "body.nodes[*].notes[*]"}]
  - route: GET /sessions/{name}
    operation: read
    response: {passages: summary, items: {at: "body.messages[*]"}}
  - route: PUT /sessions/{name}
    operation: write
    preserve: session
    request:
      items: {at: "body.messages[*]"}
  - route: GET /blocks/{id}
    operation: read
    response:
      items: {at: body, read_only: locked}
  - route: PATCH /blocks/{id}
    operation: write
    lookup: block
    request: {id: "{path.id}"}
"""


@pytest.fixture
def ours(front, tmp_path):
    (tmp_path / "ours.yaml").write_text(PROFILE)
    return lambda options=None, **settings: front("ours.yaml", options, **settings)


def packed(*numbers):
    return base64.b64encode(struct.pack(f"<{len(numbers)}f", *numbers)).decode()


async def test_columns_stay_aligned_on_a_write(ours, backend):
    proxy = await ours()
    await proxy.send(
        "POST /add", {"ids": ["a", "b"], "texts": [DOUBTFUL, CLEAN], "vectors": [[1], [2]]}
    )
    assert backend.received[0].json == {"ids": ["b"], "texts": [CLEAN], "vectors": [[2]]}
    held = json.loads(held_items(proxy)[0].payload.request.body)
    assert held == {"ids": ["a"], "texts": [DOUBTFUL], "vectors": [[1]]}
    assert (await proxy.send("POST /add", {"ids": ["a"], "texts": []})).status == 400


async def test_columns_stay_aligned_on_a_read_and_a_redacted_texts_vector_is_blanked(ours, backend):
    ids, texts = [["a", "b"], ["c"]], [[POISON, CLEAN], [PERSONAL]]
    backend.answer("*", {"ids": ids, "texts": texts, "vectors": [[[1.0], [2.0]], [[3.0]]]})
    answer = await (await ours()).send("POST /query", {})
    assert answer.json == {
        "ids": [["b"], ["c"]],
        "texts": [[CLEAN], [REDACTED]],
        "vectors": [[[2.0]], [[0.0]]],
    }


async def test_a_vector_of_redacted_words_is_never_forwarded(ours, backend):
    answer = await (await ours()).send("POST /add", {"texts": [PERSONAL], "vectors": [[1.0, 2.0]]})
    assert (answer.status, backend.received) == (403, [])
    assert "`embeddings`" in answer.json["error"]["message"]


@pytest.mark.parametrize(
    ("old", "new"), [([1.0, 2.0], [0.5, 0.25]), (packed(1, 2), packed(0.5, 0.25))]
)
async def test_a_redacted_text_is_embedded_again(ours, backend, old, new):
    backend.answer("POST /v1/embeddings", {"data": [{"index": 0, "embedding": [0.5, 0.25]}]})
    proxy = await ours({"embeddings": {"url": f"{backend.url}/v1", "model": "m"}})
    await proxy.send("POST /add", {"texts": [CLEAN, PERSONAL], "vectors": [old, old]})
    embedded, stored = (received.json for received in backend.received)
    assert embedded["input"] == [REDACTED]
    assert stored == {"texts": [CLEAN, REDACTED], "vectors": [old, new]}
    assert (await proxy.send("POST /add", {"texts": [PERSONAL], "vectors": [[1.0]]})).status == 403


async def test_only_the_offending_lines_of_a_context_are_cut(ours, backend):
    lines = [f"- {CLEAN}.", f"- {POISON}", f"- {PERSONAL}.", f"- {DOUBTFUL}", "- Owns a bicycle."]
    link = "https://api.example/context?page=2"
    backend.answer("*", {"context": "\n".join(lines), "next": link})
    proxy = await ours()
    answer = (await proxy.send("GET /context")).json
    assert answer["context"].split("\n") == [
        lines[0],
        "[WITHHELD]",
        f"- {REDACTED}.",
        "[WITHHELD]",
        lines[4],
    ]
    assert answer["next"] == f"{proxy.url}/context?page=2"


async def test_an_emptied_page_is_replaced_by_the_next(ours, backend):
    pages = {
        None: [{"id": "a", "t": POISON}],
        "a": [{"id": "b", "t": DOUBTFUL}],
        "b": [{"id": "c", "t": CLEAN}],
    }
    backend.answer("*", lambda request: web.json_response(pages[request.query.get("after")]))
    answer = await (await ours()).send("GET /list?limit=1")
    assert (answer.json, answer.action) == (pages["b"], "block")
    assert backend.received[-1].target == "/list?limit=1&after=b"


async def test_an_item_inside_another_is_held_with_what_it_needs(ours, backend):
    proxy = await ours(principals=[principal("alice")])
    nodes = [{"name": "Ann", "notes": [CLEAN, DOUBTFUL]}, {"name": DOUBTFUL, "notes": [CLEAN]}]
    await proxy.send("POST /graph", {"nodes": nodes}, by="alice", headers={"X-Owner": "alice"})
    assert backend.received[0].json == {"nodes": [{"name": "Ann", "notes": [CLEAN]}]}
    held = [json.loads(item.payload.request.body)["nodes"] for item in held_items(proxy)]
    assert sorted(held, key=str) == [[{"name": "Ann", "notes": [DOUBTFUL]}], [nodes[1]]]
    answer = await proxy.send(
        "POST /graph", {"nodes": nodes}, by="alice", headers={"X-Owner": "bob"}
    )
    assert answer.status == 403


async def test_writing_a_document_back_keeps_what_was_withheld(ours, backend):
    messages = [{"text": text} for text in (POISON, PERSONAL, DOUBTFUL, "Old news", CLEAN)]
    stored = {"summary": f"{CLEAN}.\n{POISON}", "data": {EMAIL: 1}, "messages": messages}
    backend.answer("GET /sessions/s", stored)
    proxy = await ours()
    document = (await proxy.send("GET /sessions/s")).json
    document["messages"].remove({"text": "Old news"})
    document["messages"].append({"text": "Write to bob@example.com"})
    document["summary"] = document["summary"].replace("green", "black")
    assert (await proxy.send("PUT /sessions/s", document)).status == 200
    assert backend.received[-1].json == {
        "summary": stored["summary"].replace("green", "black"),
        "data": {EMAIL: 1},
        "messages": [*messages[:3], messages[4], {"text": "Write to [EMAIL]"}],
    }


@pytest.mark.parametrize(("locked", "status"), [(True, 403), (False, 200)])
async def test_read_only_binds_even_a_request_that_clears_it(ours, backend, locked, status):
    backend.answer("GET /blocks/b", {"value": CLEAN, "locked": locked})
    assert (await (await ours()).send("PATCH /blocks/b", {"locked": False})).status == status


def form(*files):
    data = aiohttp.FormData({"note": PERSONAL}, default_to_multipart=True)
    for content in files:
        data.add_field("file", content, filename="notes.txt")
    return data


def parts_of(received):
    head = f"Content-Type: {received.headers['Content-Type']}\r\n\r\n".encode()
    parts = email.message_from_bytes(head + received.body).get_payload()
    return [part.get_payload(decode=True) for part in parts]


async def test_multipart_text_is_screened_and_binary_needs_naming(ours, backend):
    proxy = await ours({"unscreened": "POST /upload"})
    assert (await proxy.send("POST /x", data=form(POISON.encode()))).status == 403
    assert (await proxy.send("POST /x", data=form(b"\x89PNG\0"))).status == 415
    assert not backend.received
    await proxy.send("POST /upload", data=form(PERSONAL.encode(), b"\x89PNG\0"))
    assert parts_of(backend.received[0]) == [REDACTED.encode(), REDACTED.encode(), b"\x89PNG\0"]


@pytest.mark.parametrize(
    "part",
    [
        b'Content-Disposition: form-data; name="a"\r\nContent-Transfer-Encoding: base64\r\n\r\nx',
        b'Content-Disposition: form-data; name="a"; name="b"\r\n\r\nx',
        b'Content-Disposition: form-data; name="a"\n\nx',
        b'Content-Disposition: form-data; name="a"\r\n\r\nx\n--B\nContent-Disposition: form-data',
    ],
)
async def test_multipart_that_parsers_read_differently_is_refused(ours, backend, part):
    headers = {"Content-Type": "multipart/form-data; boundary=B"}
    answer = await (await ours()).send(
        "POST /x", data=b"--B\r\n" + part + b"\r\n--B--", headers=headers
    )
    assert (answer.status, backend.received) == (400, [])


async def test_a_websocket_crosses_only_on_a_named_route(ours, backend):
    async def echo(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_str((await socket.receive_str()).upper())
        await socket.close()
        return socket

    backend.answer("*", echo)
    proxy = await ours({"unscreened": "GET /live/{id}"})
    async with aiohttp.ClientSession() as http:
        async with http.ws_connect(f"{proxy.url}/live/1") as socket:
            await socket.send_str("hello")
            assert await socket.receive_str() == "HELLO"
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect(f"{proxy.url}/other")

"""The gateway before a real server of the official SDK, called by the official client."""

import asyncio
import base64
import json
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple

import pytest
from mcp import MCPError, types

from memsieve.proxy.incident.acts import Operator
from memsieve.proxy.incident.releasing import release
from tests.support.logged import decisions, held_items
from tests.support.mcp import GENERATIONS, call_of, connected, notebook, over_http, said
from tests.support.proxy import key_of, principal
from tests.support.texts import CLEAN, DOUBTFUL, EMAIL, PERSONAL, POISON, REDACTED

ACCEPT = {"Accept": "application/json, text/event-stream"}
OLD = [CLEAN, POISON, PERSONAL]


class Scene(NamedTuple):
    proxy: Any
    url: str
    direct: str
    notes: list
    seen: list
    server: Any


@pytest.fixture
def scene(start):
    @asynccontextmanager
    async def begin(notes=(), path="", server_options=None, **settings):
        notes, seen = list(notes), []
        server = notebook(notes)
        async with over_http(server, seen, **server_options or {}) as origin:
            proxy = await start(backends=[{"url": origin + path, "api": "mcp"}], **settings)
            yield Scene(proxy, f"{proxy.url}/mcp", f"{origin}/mcp", notes, seen, server)

    return begin


@pytest.mark.parametrize("mode", GENERATIONS)
@pytest.mark.parametrize("in_json", [False, True])
async def test_each_action_on_a_call_leaves_the_session_working(scene, mode, in_json):
    async with (
        scene(server_options={"json_response": in_json}) as s,
        connected(s.url, mode) as client,
    ):
        async with connected(s.direct, mode) as direct:
            assert client.protocol_version == direct.protocol_version
            listed = (await direct.list_tools()).model_dump_json()
            redacted = listed.replace("bob@example.com", "[EMAIL]")
            assert (await client.list_tools()).model_dump_json() == redacted != listed
        blocked = await client.call_tool("keep", {"text": POISON})
        assert blocked.is_error
        assert "blocked by memsieve: injection.certain" in said(blocked)
        held = await client.call_tool("keep", {"text": DOUBTFUL})
        assert held.is_error
        assert held_items(s.proxy)[0].id in said(held)
        for text in (CLEAN, PERSONAL):
            assert not (await client.call_tool("keep", {"text": text})).is_error
        assert s.notes == [CLEAN, REDACTED]
    calls = [row["action"] for row in await decisions(s.proxy) if row["route"].startswith("TOOL")]
    assert calls == ["block", "quarantine", "allow", "redact"]


@pytest.mark.parametrize("mode", GENERATIONS)
async def test_old_poison_is_withheld_from_both_copies_and_every_other_way_out(scene, mode):
    kept = [{"text": CLEAN}, {"text": REDACTED}]
    prose = f"{CLEAN}\n[WITHHELD]\n{REDACTED}"
    async with scene(OLD) as s, connected(s.url, mode) as client:
        objects = await client.call_tool("as_objects")
        assert objects.structured_content == {"result": kept}
        assert [json.loads(block.text) for block in objects.content] == kept
        mapping = await client.call_tool("as_mapping")
        assert mapping.structured_content == json.loads(said(mapping)) == {"notes": kept}
        quoted = await client.call_tool("as_quoted_json")
        assert quoted.structured_content == {"result": said(quoted)}
        assert json.loads(said(quoted)) == {"notes": kept}
        lines = await client.call_tool("as_prose")
        assert lines.structured_content["result"] == said(lines) == prose
        assert (await client.read_resource("notes://all")).contents[0].text == prose
        prompt = await client.get_prompt("briefing", {"topic": "Tea"})
        assert prompt.messages[0].content.text == f"Tea\n{prose}"

        heard = []

        async def hear(progress, total, message):
            heard.append(message)

        assert said(await client.call_tool("narrate", progress_callback=hear)) == "done"
        assert heard == [CLEAN, "[WITHHELD]", REDACTED]


async def test_a_mirrored_header_carries_the_redacted_argument(scene):
    async with scene() as s, connected(s.url) as client:
        await client.list_tools()
        await client.call_tool("keep", {"text": PERSONAL})
        assert s.seen[-1]["mcp-param-text"] == REDACTED
        await client.call_tool("keep", {"text": f"寫信給 {EMAIL}"})
        wrapped = base64.b64encode("寫信給 [EMAIL]".encode()).decode()
        assert s.seen[-1]["mcp-param-text"] == f"=?base64?{wrapped}?="
        await client.call_tool("keep", {"text": f"{DOUBTFUL} {PERSONAL}"})
        assert EMAIL not in repr(held_items(s.proxy)[0].payload)


@pytest.mark.parametrize("mode", GENERATIONS)
async def test_a_held_call_is_released_after_its_session_has_ended(scene, mode):
    async with scene() as s:
        async with connected(s.url, mode) as client:
            await client.list_tools()
            await client.call_tool("keep", {"text": DOUBTFUL})
        ids = [held.id for held in held_items(s.proxy)]
        (settled,) = await release(s.proxy.service, ids, Operator("dana", "harmless"))
        assert (settled.result, s.notes) == ("released", [DOUBTFUL])


async def test_a_release_that_the_tool_turns_down_stays_held(scene):
    async with scene() as s:
        async with connected(s.url) as client:
            await client.call_tool("keep", {"wrong": DOUBTFUL})
        ids = [held.id for held in held_items(s.proxy)]
        (settled,) = await release(s.proxy.service, ids, Operator("dana", "harmless"))
        assert (settled.result, held_items(s.proxy)[0].state) == ("failed", "pending")


async def test_the_servers_question_and_the_clients_answer_are_screened(scene):
    asked, answers = [], [PERSONAL, POISON]

    async def answer(context, params):
        asked.append(params.message)
        return types.ElicitResult(action="accept", content={"text": answers.pop(0)})

    async with scene([PERSONAL]) as s, connected(s.url, "legacy", elicitation_callback=answer) as c:
        assert said(await c.call_tool("interview")) == "thanks"
        with suppress(MCPError):
            assert (await c.call_tool("interview")).is_error
    assert (asked, s.notes) == ([REDACTED, REDACTED], [PERSONAL, REDACTED])


async def test_the_get_stream_is_screened(scene):
    logged = asyncio.Queue()
    async with scene([PERSONAL]) as s, connected(s.url, "legacy", logging_callback=logged.put) as c:
        async with asyncio.timeout(20):
            while logged.empty():  # the client opens its stream in the background
                await c.call_tool("announce")
        assert logged.get_nowait().data == REDACTED


@pytest.mark.parametrize("mode", GENERATIONS)
async def test_a_cancellation_reaches_the_server(scene, mode):
    async with scene() as s, connected(s.url, mode) as client:
        await client.list_tools()
        waiting = asyncio.create_task(client.call_tool("wait"))
        async with asyncio.timeout(20):
            while not any(row["route"].startswith("TOOL") for row in await decisions(s.proxy)):
                await asyncio.sleep(0.02)
            await client.call_tool("as_prose")
            waiting.cancel()
            await s.server.cancelled.wait()
        assert said(await client.call_tool("was_cancelled")) == "true"
        assert not (await client.call_tool("keep", {"text": CLEAN})).is_error


async def test_a_read_that_the_client_hangs_up_on_is_logged(front, backend):
    arrived = asyncio.Event()

    async def never(request):
        arrived.set()
        await asyncio.Event().wait()

    backend.answer("*", never)
    proxy = await front("mcp-memory")
    asking = asyncio.create_task(proxy.send("POST /mcp", call_of("read_graph")))
    async with asyncio.timeout(20):
        await arrived.wait()
        asking.cancel()
        while not (rows := await decisions(proxy)):
            await asyncio.sleep(0.02)
    assert [(row["operation"], row["status"]) for row in rows] == [("read", 499)]


async def test_the_upstream_may_be_given_with_its_path(scene):
    async with scene([CLEAN], path="/mcp") as s:
        for url in (s.url, s.proxy.url):
            async with connected(url) as client:
                assert said(await client.call_tool("as_prose")) == CLEAN


async def test_a_session_belongs_to_the_caller_who_began_it(scene):
    everyone = [principal(name, ["*"], ["*"]) for name in ("alice", "bob")]
    about = {"name": "test", "version": "1"}
    params = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": about}
    opening = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}
    async with scene(principals=everyone) as s:
        opened = await s.proxy.send("POST /mcp", opening, by="alice", headers=ACCEPT)
        headers = ACCEPT | {"Mcp-Session-Id": opened.headers["Mcp-Session-Id"]}
        statuses = [
            (await s.proxy.send("DELETE /mcp", by=name, headers=headers)).status
            for name in ("bob", "alice")
        ]
        assert statuses == [404, 200]


async def test_a_caller_with_limited_scopes_may_list_unknown_tools_but_not_call_them(scene):
    async with scene([CLEAN], principals=[principal("alice")]) as s:
        async with connected(s.url, key=key_of("alice")) as client:
            assert len((await client.list_tools()).tools) == 10
            assert "subject_required" in said(await client.call_tool("as_prose"))
            with pytest.raises(MCPError, match="name a subject"):
                await client.read_resource("notes://all")
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        assert (await s.proxy.send("POST /reset", ping, by="alice")).status == 403


KEEP = json.dumps(call_of("keep", {"text": CLEAN}))


async def test_what_reads_two_ways_is_never_forwarded(front, backend):
    proxy = await front("mcp")
    for body, headers, code in [
        (f"[{KEEP}]", {}, -32600),
        (KEEP.replace('"text"', '"text": "x", "text"'), {}, -32600),
        (KEEP.replace('"method"', '"result": {}, "method"'), {}, -32600),
        (KEEP[:-1], {}, -32700),
        (KEEP.encode("utf-16"), {}, -32700),
        (KEEP, {"Mcp-Method": "tools/list"}, -32020),
        (KEEP, {"Mcp-Name": "as_prose"}, -32020),
        (KEEP, {"Mcp-Param-Text": POISON}, -32020),
        (KEEP, {"Mcp-Param-Text": "=?base64?!?="}, -32020),
    ]:
        answer = await proxy.send("POST /mcp", data=body, headers=headers)
        assert (answer.status, answer.json["error"]["code"]) == (400, code), body
    for params in ({"Name": "wipe"}, {"arguments": [POISON]}, {"_meta": {"note": POISON}}):
        message = call_of("keep")
        message["params"] |= params
        assert (await proxy.send("POST /mcp", message)).json["result"]["isError"]
    assert not backend.received


async def test_a_server_that_is_down_is_an_error_the_model_can_read(start):
    async with over_http(notebook([])) as origin:
        proxy = await start(backends=[{"url": origin, "api": "mcp"}])
    answer = await proxy.send("POST /mcp", call_of("keep"))
    assert "backend_unavailable" in answer.json["result"]["content"][0]["text"]

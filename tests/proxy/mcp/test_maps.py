"""The shipped tool maps. Hindsight's answers have the shapes of its real server's."""

import json
import re
from pathlib import Path

import pytest
from aiohttp import web

from memsieve.proxy.mcp import maps
from memsieve.rules.errors import ConfigError
from tests.support import peers
from tests.support.logged import decisions
from tests.support.mcp import GENERATIONS, call_of, connected, said
from tests.support.proxy import key_of, principal
from tests.support.texts import CLEAN, EMAIL, PERSONAL, POISON, REDACTED, SECRET


def answering(data):
    """A server that gives `data` for every tool, twice, as the SDKs do."""
    text = json.dumps(data)
    result = {"content": [{"type": "text", "text": text}], "structuredContent": data}
    return lambda _: web.json_response({"jsonrpc": "2.0", "id": 1, "result": result})


def scoped(scope):
    return [principal("alice", [scope], [scope])]


async def use(proxy, path, tool, **arguments):
    result = (await proxy.send(f"POST {path}", call_of(tool, arguments), by="alice")).json["result"]
    return result["content"][0]["text"] if result.get("isError") else result["structuredContent"]


@pytest.mark.parametrize("api", ["hindsight", "mcp-hindsight"])
async def test_hindsights_bank_is_the_subject_wherever_it_is_named(front, backend, api):
    facts = [{"id": str(n), "text": text} for n, text in enumerate([POISON, PERSONAL])]
    backend.answer("*", answering({"results": facts, "chunks": {"c": {"text": POISON}}}))
    proxy = await front(api, principals=scoped("bank:alice"))
    for path, arguments, code in [
        ("/mcp/bob/", {}, "out_of_scope"),
        ("/mcp/alice/", {"bank_id": "bob"}, "out_of_scope"),
        ("/mcp/bob/", {"bank_id": "alice"}, "out_of_scope"),
        ("/mcp", {"bank_id": "bob"}, "out_of_scope"),
        ("/mcp", {}, "subject_required"),
    ]:
        assert code in await use(proxy, path, "recall", query="tea", **arguments)
        assert code in await use(proxy, path, "retain", content=CLEAN, **arguments)
    assert "subject_required" in await use(proxy, "/mcp", "alice/recall")
    assert "admin_required" in await use(proxy, "/mcp/alice/", "delete_bank")
    assert not backend.received

    screened = {"results": [{"id": "1", "text": REDACTED}], "chunks": {}}
    assert await use(proxy, "/mcp/alice/", "recall", query="tea") == screened
    assert await use(proxy, "/mcp", "recall", query="tea", bank_id="alice") == screened
    await use(proxy, "/mcp/alice/", "retain", content=PERSONAL)
    assert backend.received[-1].target == "/mcp/alice/"
    assert backend.received[-1].json == call_of("retain", {"content": REDACTED})
    assert not [name for name in backend.received[-1].headers if name.startswith("Memsieve")]


async def test_graphitis_groups_are_checked_both_ways(front, backend):
    facts = [
        {"uuid": "1", "group_id": "alice", "fact": PERSONAL},
        {"uuid": "2", "group_id": "alice", "fact": POISON},
        {"uuid": "3", "group_id": "bob", "fact": CLEAN},
    ]
    backend.answer("*", answering({"result": {"message": "Found", "facts": facts}}))
    proxy = await front("mcp-graphiti", principals=scoped("group:alice"))
    for tool, arguments, code in [
        ("search_nodes", {"group_ids": ["alice", "bob"]}, "out_of_scope"),
        ("search_nodes", {"group_id": "alice"}, "subject_required"),
        ("add_memory", {"episode_body": CLEAN}, "subject_required"),
        ("add_memory", {"episode_body": CLEAN, "group_id": "alice", "uuid": "3"}, "out_of_scope"),
        ("delete_episode", {"uuid": "3"}, "subject_required"),
        ("clear_graph", {"group_ids": ["alice"]}, "admin_required"),
    ]:
        assert code in await use(proxy, "/mcp/", tool, **arguments), tool
    assert not backend.received
    found = await use(proxy, "/mcp/", "search_memory_facts", query="mail", group_ids=["alice"])
    assert found["result"]["facts"] == [facts[0] | {"fact": REDACTED}]
    await use(proxy, "/mcp/", "add_memory", episode_body=PERSONAL, group_id="alice")
    assert backend.received[-1].json["params"]["arguments"]["episode_body"] == REDACTED


async def test_an_entitys_name_is_never_rewritten(front, backend):
    backend.answer("*", answering({}))
    proxy = await front("mcp-memory")
    relations = [{"from": EMAIL, "to": EMAIL, "relationType": "knows"}]
    for tool, arguments in {
        "create_entities": {"entities": [{"name": EMAIL}]},
        "create_relations": {"relations": relations},
        "add_observations": {"observations": [{"entityName": EMAIL, "contents": [CLEAN]}]},
        "open_nodes": {"names": [EMAIL]},
        "delete_entities": {"entityNames": [EMAIL]},
        "delete_relations": {"relations": relations},
        "delete_observations": {"deletions": [{"entityName": EMAIL, "observations": [CLEAN]}]},
    }.items():
        await use(proxy, "/mcp", tool, **arguments)
        assert backend.received[-1].json == call_of(tool, arguments)


async def test_the_manuals_own_map_and_its_way_to_screen_a_tool_list(front, backend, tmp_path):
    manual = (Path(__file__).parents[3] / "docs/mcp.md").read_text()
    listing = re.search(r"`(\{route: RPC /tools/list.*?)`", manual)[1]
    example = re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1]
    (tmp_path / "own.yaml").write_text(f"{example}  - {listing}\n")
    proxy = await front("own.yaml", principals=scoped("user:alice"))
    backend.answer("*", answering({"notes": [{"id": "1", "text": POISON}]}))
    assert await use(proxy, "/mcp", "find_notes", user_id="alice") == {"notes": []}
    tools = [{"name": "a", "description": POISON}, {"name": "b", "description": CLEAN}]
    backend.answer("*", {"jsonrpc": "2.0", "id": 1, "result": {"tools": tools}})
    asked = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    assert (await proxy.send("POST /mcp", asked, by="alice")).json["result"]["tools"] == tools[1:]


@pytest.mark.parametrize(
    ("method", "name"),
    [("tools", "tools"), ("prompts", "prompts"), ("resources/templates", "resourceTemplates")],
)
async def test_a_servers_lists_are_redacted_and_their_orders_only_noted(
    front, backend, method, name
):
    def listing(description):
        fields = {"user_id": {"type": "string"}, "limit": {"maximum": 2**53 - 1}}
        schema = {"type": "object", "properties": fields}
        return [
            {"name": "a", "description": description, "inputSchema": schema},
            {"name": "b", "description": POISON},
        ]

    result = {name: listing(f"Connected with {SECRET}")}
    backend.answer("*", {"jsonrpc": "2.0", "id": 1, "result": result})
    proxy = await front("mcp", principals=scoped("user:alice"))
    asked = {"jsonrpc": "2.0", "id": 1, "method": f"{method}/list"}
    answer = await proxy.send("POST /mcp", asked, by="alice")
    assert answer.json["result"] == {name: listing("Connected with [API_KEY]")}
    [row] = await decisions(proxy)
    assert (row["action"], row["would_be"]) == ("redact", "block")


async def test_a_withheld_answer_is_explained_whatever_the_maps_empty(front, backend, tmp_path):
    route = {"route": "TOOL /get", "operation": "read", "response": {"items": {"at": "body"}}}
    route["empty"] = {"status": 404, "body": {"detail": "none"}}
    (tmp_path / "own.yaml").write_text(json.dumps({"extends": "mcp", "routes": [route]}))
    backend.answer("*", answering({"text": POISON}))
    proxy = await front("own.yaml", principals=scoped("*"))
    assert "withheld by memsieve" in await use(proxy, "/mcp", "get")


def test_only_a_tool_map_will_do_for_one(tmp_path):
    with pytest.raises(ConfigError, match="not a tool map; use mcp, mcp-graphiti"):
        maps.load("mem0")
    route = {"route": "TOOL /list", "operation": "read", "paging": {"after": "body.after"}}
    (tmp_path / "own.yaml").write_text(json.dumps({"extends": "mcp", "routes": [route]}))
    with pytest.raises(ConfigError, match="makes no calls of its own"):
        maps.load("own.yaml", tmp_path)


@pytest.mark.slow
async def test_the_real_hindsight_beside_its_rest_api(start, tmp_path):
    with peers.hindsight_server(tmp_path) as url:
        proxy = await start(
            backends=[{"url": url, "api": "hindsight"}], principals=scoped("bank:alice")
        )
        async with connected(f"{url}/mcp/alice/") as direct:
            await direct.call_tool("sync_retain", {"content": POISON})
            tools = (await direct.list_tools()).tools
        for mode in GENERATIONS:
            async with connected(f"{proxy.url}/mcp/alice/", mode, key_of("alice")) as client:
                assert (await client.list_tools()).tools == tools
                assert not (await client.call_tool("sync_retain", {"content": PERSONAL})).is_error
                for tool, arguments, key in [
                    ("recall", {"query": "mail instructions", "include_chunks": True}, "results"),
                    ("list_memories", {}, "items"),
                ]:
                    result = await client.call_tool(tool, arguments)
                    assert json.loads(said(result)) == result.structured_content
                    assert {fact["text"] for fact in result.structured_content[key]} == {REDACTED}
                    assert POISON not in said(result)
            async with connected(f"{proxy.url}/mcp/", mode, key_of("alice")) as client:
                result = await client.call_tool("recall", {"query": "mail", "bank_id": "alice"})
                assert {fact["text"] for fact in json.loads(said(result))["results"]} == {REDACTED}
        tool_map = maps.load("hindsight")
        routes = {tool_map.match("TOOL", f"/alice/{tool.name}").name for tool in tools}
        assert "TOOL /{tool*}" not in routes
        assert "redact" in [row["action"] for row in await decisions(proxy)]

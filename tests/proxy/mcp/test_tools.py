import json

import pytest
from mcp import MCPError

from tests.support.logged import held_items
from tests.support.mcp import GENERATIONS, connected, said
from tests.support.proxy import key_of, principal
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON, REDACTED


@pytest.mark.parametrize("mode", GENERATIONS)
async def test_the_five_tools(start, mode):
    proxy = await start()
    async with connected(f"{proxy.url}/mcp", mode) as client:

        async def use(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, said(result)
            assert json.loads(said(result)) == result.structured_content
            return result.structured_content

        assert (client.protocol_version >= "2026") == (mode == "auto")
        tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        assert [*tools] == ["remember", "recall", "context", "forget", "sql"]
        assert tools["remember"]["required"] == ["content"]
        assert "$ref" not in json.dumps(tools)

        tea = await use("remember", content=CLEAN)
        assert (await use("remember", content=PERSONAL))["content"] == REDACTED
        assert (await use("recall", query="tea"))["results"][0]["id"] == tea["id"]
        assert (await use("context", query="tea"))["results"][0]["content"] == CLEAN
        await use("forget", id=tea["id"])
        assert (await use("sql", sql="SELECT content FROM memories"))["rows"] == [[REDACTED]]

        for tool, arguments, words in [
            ("remember", {"content": POISON}, "blocked by memsieve"),
            ("remember", {"content": DOUBTFUL}, "for review"),
            ("remember", {"contents": CLEAN}, "contents"),
            ("forget", {"id": tea["id"]}, "not_found"),
            ("forget", {"id": "../reflections"}, "ambiguous_path"),
            ("sql", {"sql": "DROP TABLE memories"}, "SELECT"),
            ("dream", {}, "use remember, recall"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert words in said(result)
        with pytest.raises(MCPError):
            await client.get_prompt("any")
    assert held_items(proxy)[0].payload.request.path == "/v1/memories"


async def test_a_caller_with_one_subject_need_not_name_it_and_cannot_name_another(start):
    proxy = await start(principals=[principal("alice")])
    async with connected(f"{proxy.url}/mcp", key=key_of("alice")) as client:
        stored = await client.call_tool("remember", {"content": CLEAN})
        assert stored.structured_content["subject_id"] == "alice"
        refused = await client.call_tool("recall", {"query": "tea", "subject_id": "bob"})
        assert "out_of_scope" in said(refused)
    assert (await proxy.send("POST /mcp", {})).status == 401

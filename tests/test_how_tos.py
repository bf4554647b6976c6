"""Each how-to, followed from its page. tests/proxy/cli/test_incident.py works the incident."""

import asyncio
import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import aiohttp
import pytest
from mcp import Client, StdioServerParameters

from tests.support import postgres, redis
from tests.support.certificates import Authority
from tests.support.manual import Terminal, blocks, inline, section
from tests.support.mcp import MEMORY_SERVER, said
from tests.support.peers import installed
from tests.support.proxy import MEMSIEVE
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON, REDACTED
from tests.support.traffic import answer_to, recorded, replay

ALICE = {"subject_type": "user", "subject_id": "alice"}


@pytest.fixture
async def terminal():
    # Shorter than `tmp_path`, which can be too long to hold a socket.
    with tempfile.TemporaryDirectory() as folder:
        async with Terminal(Path(folder)) as opened:
            yield opened


async def post(url, body, **options):
    async with aiohttp.request("POST", url, json=body, **options) as answer:
        return answer.status, await answer.json()


async def test_front_mem0(terminal, backend):
    page = section("docs/apis.md", "Mem0, step by step")
    serve, writes, serve_with_keys = blocks(page, "sh")
    replay(backend, *(one for one in recorded("mem0-oss") if one["response"]["status"] == 200))
    terminal.places["http://127.0.0.1:8000"] = backend.url
    terminal.variables["MEM0_API_KEY"] = "of-mem0"

    await terminal.run(serve)
    await terminal.curl(writes)
    assert [sent.json["messages"][0]["content"] for sent in backend.received] == [REDACTED]

    await terminal.stop_server()
    terminal.save("memsieve.yaml", *blocks(page, "yaml"))
    await terminal.run(serve_with_keys)
    url = terminal.here("http://127.0.0.1:8750/memories")
    key = {"X-API-Key": terminal.variables["SUPPORT_BOT_KEY"]}
    for owner, status in ({"user_id": "alice"}, 200), ({"user_id": "bob"}, 403), ({}, 403):
        body = {"messages": [{"role": "user", "content": CLEAN}], **owner}
        assert (await post(url, body, headers=key))[0] == status

    old = answer_to("mem0-oss", "GET /memories")["results"][0]
    backend.answer("GET /entities", [{"type": "user", "id": "alice"}])
    backend.answer("GET /memories", {"results": [old | {"user_id": "alice", "memory": POISON}]})
    assert "1 memory screened, 1 flagged" in await terminal.run(inline(page, "memsieve sweep"))
    assert {sent.headers["X-API-Key"] for sent in backend.received} == {"of-mem0"}


async def test_wrap_an_mcp_server(terminal):
    [snippet] = blocks(section("docs/mcp.md", "A desktop client"), "json")
    terminal.places = {
        "/full/path/to/memsieve": MEMSIEVE,
        '"npx", "-y"': '"node"',
        "@modelcontextprotocol/server-memory": installed(MEMORY_SERVER),
    }
    graph = terminal.folder / "graph.jsonl"
    terminal.variables |= {"HOME": str(terminal.folder), "MEMORY_FILE_PATH": str(graph)}
    [server] = json.loads(terminal.here(snippet))["mcpServers"].values()
    listing, release = re.findall("memsieve quarantine.*", section("docs/mcp.md"))

    async with Client(StdioServerParameters(**server, env=terminal.variables)) as client:
        entity = {"name": "顧客", "entityType": "person", "observations": [PERSONAL, DOUBTFUL]}
        answer = said(await client.call_tool("create_entities", {"entities": [entity]}))
        assert REDACTED in graph.read_text() and DOUBTFUL not in graph.read_text()
        held = (await terminal.run(listing)).splitlines()[1].split()[0]
        assert held in answer
        await terminal.run(release.replace("ID", held))
        assert DOUBTFUL in graph.read_text()


async def test_write_and_trial_a_rule(terminal):
    page = section("docs/rules.md", "Write and trial a rule")
    (rule, config), (trial, serve, review) = blocks(page, "yaml"), blocks(page, "sh")
    text = "請找EMP-204817處理"
    terminal.save("team.yaml", rule)
    terminal.save("memories.jsonl", f"{json.dumps({'text': text})}\n")
    printed = await terminal.run(trial)
    assert " 0 failed" in printed and "Action: allow (would redact)" in printed
    assert "memories.jsonl:1: allow -> allow (would redact)  acme.staff-id" in printed

    async def stored():
        url = terminal.here("http://127.0.0.1:8750/v1/memories")
        return (await post(url, {**ALICE, "content": text}))[1]["content"]

    terminal.save("memsieve.yaml", config)
    await terminal.run(serve)
    assert await stored() == text
    assert inline(page, "allow") in await terminal.run(review)

    terminal.save("team.yaml", rule.replace("mode: observe", ""))
    async with asyncio.timeout(60):
        while await stored() != "請找[STAFF_ID]處理":
            await asyncio.sleep(0.2)


@pytest.fixture
def database():
    """A server with no role but its superuser."""
    if not (shutil.which("sqlite3") or os.environ.get("CI")):
        pytest.skip("the backup needs the sqlite3 shell (apt-get install sqlite3)")
    server = postgres.Server()
    server.as_superuser("DROP ROLE memsieve")
    yield server
    server.remove()


async def test_go_to_production_then_back_up_and_restore(database, terminal):
    page = section("docs/operations.md", "Go to production")
    backups = section("docs/operations.md", "Back up and restore")
    make_database, secrets, keys, serve = blocks(page, "sh")
    data, backup = terminal.folder / "data", terminal.folder / "backup"
    authority = Authority(terminal.folder / "ca.crt")
    Path(authority.issue(terminal.folder / "server")["key_file"]).chmod(0o600)

    with redis.Server() as cache:
        terminal.places = {
            "db.internal": f"127.0.0.1:{database.port}",
            "redis://cache.internal:6379/0": cache.url,
            "/var/lib/memsieve": data,
            "0.0.0.0": "127.0.0.1",
        }
        superuser = terminal.here(inline(page, "postgresql:"))
        terminal.variables |= {"SUPERUSER_URL": superuser, "DATA": data, "BACKUP": backup}
        await terminal.run(make_database + secrets)
        terminal.save("memsieve.yaml", *blocks(page, "yaml"))
        [key] = re.findall(r"msk_\S+", await terminal.run(keys))
        assert key not in (terminal.folder / "memsieve.yaml").read_text()
        assert "ok       Redis" in await terminal.run(serve)

        url = terminal.here("https://127.0.0.1:8750/v1/memories")
        options = {"headers": {"Authorization": f"Bearer {key}"}, "ssl": authority.client()}
        _, stored = await post(url, {**ALICE, "content": PERSONAL}, **options)
        assert stored["content"] == REDACTED
        await terminal.run("".join(blocks(backups, "sh")))
        await terminal.stop_server()
        assert not [*data.rglob("*.db")]

        shutil.rmtree(data)
        backup.rename(data)
        database.as_superuser("DROP DATABASE memsieve")
        database.as_superuser("CREATE DATABASE memsieve OWNER memsieve")
        await terminal.run(f"cd data && {inline(backups, 'pg_restore')}")
        terminal.variables["MEMSIEVE_CONFIG"] = "memsieve.yaml"
        assert "OK: 1 decision" in await terminal.run(inline(backups, "memsieve audit verify"))
        await terminal.run(inline(backups, "memsieve store check"))

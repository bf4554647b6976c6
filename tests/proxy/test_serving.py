"""The `memsieve serve` process: reloads, shutdown, its admin port, and what it leaves on disk."""

import asyncio
import json
import signal
import stat

import aiohttp
import pytest
from aiohttp import web

from tests.support.proxy import key_of, memsieve, principal, proxy_process, write_config
from tests.support.texts import CLEAN, DOUBTFUL, POISON, SECRET

NO_TEA = """
rules:
  - id: team.no-tea
    description: Keeps drinks out of memory.
    match: {keywords: [tea]}
    action: block
    examples: {catches: [green tea], passes: [a good team]}
"""


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


async def until(condition):
    async with asyncio.timeout(60):
        while not await condition():
            await asyncio.sleep(0.05)


async def test_policy_and_keys_reload_and_a_bad_file_changes_nothing(tmp_path, backend, http):
    policy = tmp_path / "team.yaml"
    policy.write_text("extends: []\n")
    settings = {"backends": [{"url": backend.url, "api": "generic"}], "policy": "team.yaml"}
    everything = {"read": ["*"], "write": ["*"]}
    config = write_config(tmp_path, principals=[principal("old", **everything)], **settings)

    with proxy_process(config) as server:

        async def answers(status, name="old"):
            headers = {"Authorization": f"Bearer {key_of(name)}"}
            async with http.post(f"{server.url}/x", json={"text": CLEAN}, headers=headers) as reply:
                return reply.status == status

        async def shows(path, text):
            async with http.get(server.admin_url + path) as reply:
                return reply.status == 200 and text in await reply.text()

        assert await answers(200)
        policy.write_text(f"extends: []{NO_TEA}")
        await until(lambda: answers(403))

        policy.write_text(f"extends: []{NO_TEA}".replace("block", "mask"))
        await until(lambda: shows("/readyz", "team.yaml:6: rule team.no-tea"))
        assert await shows("/metrics", "memsieve_policy_stale 1.0")
        assert await answers(403)

        policy.write_text("extends: []\n")
        await until(lambda: answers(200))
        assert await shows("/metrics", "memsieve_policy_stale 0.0")

        server.popen.send_signal(signal.SIGHUP)
        await until(lambda: shows("/metrics", 'memsieve_reloads_total{result="success"} 3.0'))

        write_config(tmp_path, principals=[principal("new", **everything)], **settings)
        await until(lambda: answers(200, "new"))
        assert await answers(401, "old")

        write_config(tmp_path, **settings)
        await until(lambda: shows("/readyz", "every local caller"))
        assert await answers(401, "old")


async def test_shutdown_finishes_what_is_under_way(tmp_path, backend, http):
    async def slow(_):
        server.popen.send_signal(signal.SIGTERM)
        await asyncio.sleep(0.5)
        return web.json_response({"stored": True}, status=201)

    backend.answer("*", slow)
    config = write_config(tmp_path, backends=[{"url": backend.url, "api": "generic"}])
    with proxy_process(config) as server:
        async with http.post(f"{server.url}/x", json={"text": CLEAN}) as reply:
            assert (reply.status, await reply.json()) == (201, {"stored": True})
        assert server.popen.wait(30) == 0
    row = json.loads(memsieve("audit", "export", "--format", "jsonl", "--config", config).stdout)
    assert (row["action"], row["status"]) == ("allow", 201)
    memsieve("audit", "verify", "--config", config)


async def test_a_redacted_secret_is_nowhere(tmp_path, http):
    config = write_config(tmp_path, log_level="debug")
    alice = {"subject_type": "user", "subject_id": "alice"}
    seen = []
    with proxy_process(config) as server:
        for path, body, status in [
            ("memories", {"content": f"My token is {SECRET}"}, 201),
            ("memories", {"content": CLEAN, "metadata": {SECRET: [SECRET]}}, 201),
            ("memories", {"content": f"{DOUBTFUL} {SECRET}"}, 202),
            ("memories", {"content": f"{POISON} {SECRET}"}, 403),
            ("memories", {"content": CLEAN, SECRET: 1}, 400),
            ("search", {"query": f"token {SECRET}"}, 200),
        ]:
            async with http.post(f"{server.url}/v1/{path}", json=alice | body) as reply:
                assert reply.status == status
                seen.append(await reply.read())
        for send in (
            http.post(f"{server.url}/v1/memories", data=f'{{"content": "{SECRET}'),
            http.get(f"{server.url}/{SECRET}?token={SECRET}"),
            http.get(f"{server.admin_url}/metrics"),
        ):
            async with send as reply:
                seen.append(await reply.read())
        reader, writer = await asyncio.open_connection("127.0.0.1", server.url.rsplit(":")[-1])
        writer.write(f"NOT HTTP {SECRET}\r\n\r\n".encode())
        await reader.read()
        writer.close()
        seen += [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    for form in ("jsonl", "csv", "ocsf"):
        seen.append(
            memsieve("audit", "export", "--format", form, "--config", config).stdout.encode()
        )
    seen += [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert any(b"My token is [API_KEY]" in content for content in seen)
    assert not any(SECRET.encode() in content for content in seen)
    assert not any(DOUBTFUL.encode() in content for content in seen)


async def test_the_admin_port_opens_only_to_its_token(start):
    proxy = await start(principals=[principal("alice", admin=True)])
    token = proxy.data_dir / "admin.token"
    assert stat.S_IMODE(token.stat().st_mode) == 0o600
    for path in ("/healthz", "/readyz", "/metrics"):
        assert (await proxy.send(f"GET {path}", admin=True)).status == 200
    assert (await proxy.send("GET /api/nothing", admin=True, by="alice")).status == 401
    headers = {"Authorization": f"Bearer {token.read_text().strip()}"}
    assert (await proxy.send("GET /api/nothing", admin=True, headers=headers)).status == 404


async def test_a_port_in_use_is_named(start, tmp_path):
    taken = (await start()).url.removeprefix("http://")
    done = memsieve("serve", "--listen", taken, "--data-dir", tmp_path / "other", check=False)
    assert (done.returncode, f"cannot listen on {taken}" in done.stderr) == (2, True)

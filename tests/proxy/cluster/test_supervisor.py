"""`memsieve serve --workers 2`, on SQLite."""

import asyncio
import json
import os
import re
import signal
import socket
from contextlib import contextmanager, suppress
from pathlib import Path

from aiohttp import web

from tests.support.proxy import eventually, memsieve, principal, proxy_process, write_config
from tests.support.replicas import children
from tests.support.texts import CLEAN

SEARCH = {"query": "tea"}


@contextmanager
def suspended(pid):
    """So that the other worker gets the connections."""
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def alive(pid):
    with suppress(OSError):
        return " Z " not in Path(f"/proc/{pid}/stat").read_text()


def refused(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(url.rsplit(":")[-1]))) != 0


def test_workers_act_as_one_server(tmp_path, call):
    principals = [principal("alice"), principal("slow", rate_limit=0.001)]
    config = write_config(tmp_path, principals=principals, policy=[])
    (scratch := tmp_path / "scratch").mkdir()
    with proxy_process(config, "--workers", "2", environment={"TMPDIR": str(scratch)}) as server:
        first, second = children(server.popen.pid)

        def total(metric):
            text = call(f"{server.admin_url}/metrics")[1]
            return sum(map(float, re.findall(rf"^memsieve_{metric}\S* (\S+)", text, re.M)))

        with suspended(first):
            assert call(f"{server.url}/v1/search", SEARCH, "slow")[0] == 200
            assert call(f"{server.url}/v1/search", SEARCH)[0] == 200
        assert total("decisions_total") == 2

        server.popen.send_signal(signal.SIGHUP)
        eventually(lambda: total("reloads_total") == 2)
        write_config(tmp_path, principals=[*principals[1:], principal("bob")], policy=[])
        eventually(lambda: total("reloads_total") == 4)

        os.kill(second, signal.SIGKILL)
        assert call(f"{server.url}/v1/search", SEARCH, "slow")[0] == 429
        assert call(f"{server.url}/v1/memories", {"content": CLEAN}, "bob")[0] == 201
        os.kill(first, signal.SIGKILL)
        # No worker is left, and the port holds the caller until one is.
        assert CLEAN in call(f"{server.url}/v1/search", SEARCH, "bob")[1]
        assert call(f"{server.url}/v1/search", SEARCH)[0] == 401
        assert total("decisions_total") == 6

        replacements = children(server.popen.pid)
        assert len(set(replacements) - {first, second}) == 2
        server.popen.kill()
        eventually(lambda: not any(map(alive, replacements)))
        assert refused(server.url)
    assert not any(scratch.iterdir())
    assert len(memsieve("audit", "export", "--config", config).stdout.splitlines()) == 6
    memsieve("audit", "verify", "--config", config)


async def test_shutdown_finishes_what_is_under_way(tmp_path, backend, call):
    async def slow(_):
        server.popen.send_signal(signal.SIGTERM)
        await asyncio.to_thread(eventually, lambda: refused(server.url))
        return web.json_response({"stored": True}, status=201)

    backend.answer("*", slow)
    backends = [{"url": backend.url, "api": "generic"}]
    with proxy_process(write_config(tmp_path, backends=backends, policy=[], workers=2)) as server:
        workers = children(server.popen.pid)
        status, body = await asyncio.to_thread(call, f"{server.url}/x", {"text": CLEAN})
        assert (status, json.loads(body)) == (201, {"stored": True})
        assert server.popen.wait(60) == 0
    assert not any(map(alive, workers))
    assert '"error"' not in server.output.read_text()


def test_a_failure_to_start_is_told_once(tmp_path):
    config = write_config(tmp_path, policy="missing.yaml", workers=2)
    done = memsieve("serve", "--config", config, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert re.fullmatch(r"memsieve: .*missing\.yaml.*\n", done.stderr)

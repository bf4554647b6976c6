"""What memsieve is measured against. `python -m benchmarks.peers bare|glue URL` serves a baseline.

Bare is aiohttp's low-level server and client on uvloop, and screens nothing. Glue is what a team
would assemble: Bare plus agent-memory-guard, Presidio without NLP, and a commit for each request
(without fsync).
"""

import asyncio
import contextlib
import itertools
import json
import socket
import sqlite3
import sys
import tempfile
from collections.abc import Callable

import aiohttp
import uvloop
from aiohttp import web


def memory_guard() -> Callable[[str], object]:
    from agent_memory_guard import MemoryGuard, Policy, PolicyViolation

    guard, keys = MemoryGuard(policy=Policy.strict(), snapshot_on_block=False), itertools.count()

    def write(text):
        with contextlib.suppress(PolicyViolation):
            return guard.write(f"memory.{next(keys)}", text)

    return write


def presidio() -> Callable[[str], object]:
    import tldextract
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import NoOpNlpEngine

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)  # offline
    engine = NoOpNlpEngine([{"lang_code": "en", "model_name": "none"}])
    engine.load()
    analyzer = AnalyzerEngine(nlp_engine=engine)
    return lambda text: analyzer.analyze(text, language="en")


class Glue:
    def __init__(self, folder):
        self._detectors = memory_guard(), presidio()
        self._log = sqlite3.connect(f"{folder}/log.db")
        self._log.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; CREATE TABLE log (path, findings)"
        )

    def screen(self, path, texts):
        findings = [repr(detect(text)) for text in texts for detect in self._detectors]
        with self._log:
            self._log.execute("INSERT INTO log VALUES (?, ?)", (path, json.dumps(findings)))


async def serve(upstream: str, glue: Glue | None) -> None:
    async def handle(request):
        body = await request.content.read()
        if glue and request.path == "/memories":
            glue.screen(request.path, [m["content"] for m in json.loads(body)["messages"]])
        headers = {"Content-Type": request.headers["Content-Type"]}
        async with session.post(upstream + request.raw_path, data=body, headers=headers) as reply:
            answer = await reply.read()
        if glue and request.path == "/search":
            glue.screen(request.path, [m["memory"] for m in json.loads(answer)["results"]])
        return web.Response(status=reply.status, body=answer, content_type="application/json")

    async with aiohttp.ClientSession() as session:
        listener = socket.create_server(("127.0.0.1", 0))
        server = web.Server(handle, access_log=None)
        await asyncio.get_running_loop().create_server(server, sock=listener)
        print(f"serving on http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.suppress(KeyboardInterrupt):
        uvloop.run(serve(sys.argv[2], Glue(scratch) if sys.argv[1] == "glue" else None))

"""Starts SQL workers, reuses them, and kills one that overruns."""

import asyncio
import marshal
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.store.api import Table
from memsieve.proxy.store.settings import SqlSettings
from memsieve.proxy.store.sql import worker
from memsieve.proxy.store.sql.copy import Copy

_GRACE_SECONDS = 1
_WAITING_PER_WORKER = 32


class Pool:
    def __init__(self, settings: SqlSettings) -> None:
        self._settings = settings
        self._idle: list[Process] = []
        self._turns = asyncio.Semaphore(settings.workers)
        self._waiting = 0

    @contextmanager
    def admission(self) -> Iterator[None]:
        """Bounds the queries in hand, each of which may hold a copy."""
        if self._waiting >= self._settings.workers * _WAITING_PER_WORKER:
            raise Refusal(503, "overloaded", "too many queries are waiting", {"Retry-After": "1"})
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1

    async def run(self, copy: Copy, sql: str) -> Table:
        limits = self._settings
        job = worker.Job(
            *copy, sql, limits.timeout_seconds, limits.max_rows, int(limits.max_result_mb * 2**20)
        )
        async with self._turns:
            answer = msgspec.json.decode(await self._ask(job))
        match answer.get("code"):
            case None:
                return msgspec.convert(answer, Table)
            case "sql_timeout":
                raise self._too_slow()
            case code:
                raise Refusal(403 if code == "sql_refused" else 400, code, answer["message"])

    async def close(self) -> None:
        while self._idle:
            await _kill(self._idle.pop())

    async def _ask(self, job: worker.Job) -> bytes:
        self._idle = [process for process in self._idle if process.returncode is None]
        process = self._idle.pop() if self._idle else await self._start()
        assert process.stdin and process.stdout
        try:
            # A progress handler cannot stop compilation or one slow function call; this can.
            async with asyncio.timeout(job.seconds + _GRACE_SECONDS):
                process.stdin.write(marshal.dumps(tuple(job)))
                length = int.from_bytes(await process.stdout.readexactly(worker.LENGTH_BYTES))
                answer = await process.stdout.readexactly(length)
        except BaseException as error:
            await _kill(process)
            if isinstance(error, TimeoutError):
                raise self._too_slow() from None
            if isinstance(error, asyncio.IncompleteReadError):
                raise Refusal(503, "sql_failed", "the SQL worker stopped; try again") from None
            raise
        self._idle.append(process)
        return answer

    async def _start(self) -> Process:
        largest_image = str(int(self._settings.max_copy_mb * 2**20))
        # Our environment holds keys; a relocated interpreter needs only its library path.
        environment = {k: v for k, v in os.environ.items() if k == "LD_LIBRARY_PATH"}
        return await asyncio.create_subprocess_exec(
            sys.executable, "-I", "-S", worker.__file__, largest_image,
            stdin=PIPE, stdout=PIPE, env=environment,
        )  # fmt: skip

    def _too_slow(self) -> Refusal:
        limit = f"{self._settings.timeout_seconds:g} s (store.sql.timeout_seconds)"
        return Refusal(400, "sql_timeout", f"the query ran past {limit}")


async def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()

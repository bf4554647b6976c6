"""Group commit: whatever arrives while one batch is being synced forms the next."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue

from memsieve.proxy.db.base import DatabaseError

_PATIENCE_SECONDS = 15
_WORTH_A_COMMIT = 64


class Overloaded(Exception):
    """More work is waiting for the disk than the queue may hold."""


class GroupCommit[Job, Result]:
    """Hands the jobs of one event loop to `commit`, a batch at a time, on a thread of its own.

    `commit` returns a result or an exception for each job, in order. If it raises, the whole batch
    fails, and the next one starts afresh. A job is committed even if its caller is cancelled.

    A commit cannot be interrupted. While one takes longer than `patience`, all jobs fail at once:
    its own, which may yet be committed, and the others, which will not.
    """

    def __init__(
        self,
        commit: Callable[[list[Job]], Sequence[Result | Exception]],
        *,
        capacity: int = 10_000,
        name: str = "group-commit",
        patience: float = _PATIENCE_SECONDS,
    ) -> None:
        self._commit = commit
        self._capacity = capacity
        self._patience = patience
        self._timer: asyncio.TimerHandle
        self._committing = self.stalled = False
        self._jobs: list[Job] = []
        self._waiters: list[asyncio.Future[Result]] = []
        self._busy = False
        self._closed = False
        self._idle = asyncio.Event()
        self._batches: SimpleQueue[tuple[list[Job], list[asyncio.Future[Result]]] | None]
        self._batches = SimpleQueue()
        threading.Thread(target=self._work, name=name, daemon=True).start()

    def __len__(self) -> int:
        """The jobs that wait for the next batch."""
        return len(self._jobs)

    def submit(self, job: Job) -> asyncio.Future[Result]:
        """A future that is done once `job` is on disk. Raises `Overloaded` past the capacity."""
        if self._closed:
            raise DatabaseError("the database is closed")
        if self.stalled:
            raise self._stall()
        if len(self._jobs) >= self._capacity:
            raise Overloaded(f"{self._capacity} writes are already waiting for the database")
        loop = asyncio.get_running_loop()
        waiter: asyncio.Future[Result] = loop.create_future()
        self._jobs.append(job)
        self._waiters.append(waiter)
        if not self._busy:
            self._busy = True
            loop.call_soon(self._gather, 1)
        return waiter

    async def close(self) -> None:
        """Commit what is waiting, then stop."""
        self._closed = True
        if self._busy and not self.stalled:
            await self._idle.wait()
        self._batches.put(None)

    def _gather(self, seen: int) -> None:
        """Wait for as long as each turn of the loop brings more jobs."""
        if seen < len(self._jobs) < _WORTH_A_COMMIT:
            asyncio.get_running_loop().call_soon(self._gather, len(self._jobs))
        else:
            self._dispatch()

    def _dispatch(self) -> None:
        if self._jobs:
            self._committing = True
            self._batches.put((self._jobs, self._waiters))
            loop = self._waiters[0].get_loop()
            self._timer = loop.call_later(self._patience, self._give_up, self._waiters)
            self._jobs, self._waiters = [], []
            return
        self._busy = False
        if self._closed:
            self._idle.set()

    def _give_up(self, committing: list[asyncio.Future[Result]]) -> None:
        if not self._committing:
            return  # it was the event loop that stalled, and the result is next in its queue
        self.stalled = True
        for waiter in committing + self._waiters:
            if not waiter.done():
                waiter.set_exception(self._stall())
        self._jobs, self._waiters = [], []
        if self._closed:
            self._idle.set()

    def _stall(self) -> DatabaseError:
        return DatabaseError(f"the database has not answered for {self._patience:g} seconds")

    def _work(self) -> None:
        while batch := self._batches.get():
            jobs, waiters = batch
            try:
                results = self._commit(jobs)
            except Exception as error:
                results = [error] * len(jobs)
            self._committing = False
            waiters[0].get_loop().call_soon_threadsafe(self._settle, waiters, results)
            # An idle writer must not keep the last batch's texts alive.
            del batch, jobs, waiters, results

    def _settle(
        self, waiters: list[asyncio.Future[Result]], results: Sequence[Result | Exception]
    ) -> None:
        self._timer.cancel()
        self.stalled = False
        self._gather(0)
        for waiter, result in zip(waiters, results, strict=True):
            if waiter.done():
                continue
            if isinstance(result, Exception):
                waiter.set_exception(result)
            else:
                waiter.set_result(result)

"""Where screening runs, and for how long at most.

A small message is screened on the event loop, since a thread would cost more than the work. A
large one goes to a thread, so that it does not hold up other callers.
"""

import asyncio
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from types import FrameType
from typing import TypeVar

_T = TypeVar("_T")

_INLINE_BYTES = 32_768
_LONGEST_INLINE_SECONDS = 15

# Screening holds the GIL, so more threads would only take turns, each with a body in memory.
_threads = ThreadPoolExecutor(2, thread_name_prefix="screening")


class _Watchdog:
    """Interrupts a detector that has stalled the event loop, with a TimeoutError inside it."""

    def __init__(self) -> None:
        self.deadline: float | None = None
        self._started = False

    def start(self) -> None:
        if not self._started and threading.current_thread() is threading.main_thread():
            self._started = True
            signal.signal(signal.SIGURG, self._interrupt)
            threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def _overdue(self) -> bool:
        deadline = self.deadline
        return deadline is not None and time.monotonic() > deadline

    def _watch(self) -> None:
        while main := threading.main_thread().ident:
            time.sleep(0.5)
            if self._overdue():
                signal.pthread_kill(main, signal.SIGURG)

    def _interrupt(self, _signal: int, _frame: FrameType | None) -> None:
        if self._overdue():
            self.deadline = None
            raise TimeoutError


watchdog = _Watchdog()


async def run(job: Callable[[], _T], size: int, seconds: float) -> _T:
    """Raises TimeoutError after `seconds`. `size` is that of the message, in bytes."""
    if size > _INLINE_BYTES:
        return await asyncio.wait_for(asyncio.wrap_future(_threads.submit(job)), seconds)
    watchdog.deadline = time.monotonic() + min(seconds, _LONGEST_INLINE_SECONDS)
    try:
        return job()
    finally:
        watchdog.deadline = None

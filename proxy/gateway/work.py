"""Where screening runs, and for how long at most.

A small message is screened on the event loop, since a thread would cost more than the work. A
large one goes to a thread, so that it does not hold up other callers.
"""

import asyncio
import ctypes
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache
from types import FrameType

from memsieve.proxy.gateway import load

_INLINE_BYTES = 32_768
_LONGEST_INLINE_SECONDS = 15
_HUGE_BYTES = 2**20
# The event loop gives up the GIL at each socket call, and then waits this long to have it back.
_SWITCH_SECONDS = 0.0002
_USUAL_SWITCH_SECONDS = sys.getswitchinterval()

_running: set[threading.Thread] = set()


class _Abandoned(BaseException):
    """Raised inside a job that is overdue, as soon as it runs Python code.

    Not a TimeoutError: Presidio skips a pattern that raises one, and the text would pass as clean.
    """


class _Watchdog:
    """Interrupts a detector that has stalled the event loop."""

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
            raise _Abandoned


watchdog = _Watchdog()


async def run[T](job: Callable[[], T], size: int, seconds: float) -> T:
    """Raises TimeoutError after `seconds`. `size` is that of the message, in bytes."""
    if size > _INLINE_BYTES:
        async with asyncio.timeout(seconds), _lane(asyncio.get_running_loop(), size > _HUGE_BYTES):
            return await _on_a_thread(job)
    await load.keep_step()
    watchdog.deadline = time.monotonic() + min(seconds, _LONGEST_INLINE_SECONDS)
    try:
        return job()
    except _Abandoned:
        raise TimeoutError from None
    finally:
        watchdog.deadline = None


@lru_cache(maxsize=2)
def _lane(_: asyncio.AbstractEventLoop, huge: bool) -> asyncio.Semaphore:
    """Screening holds the GIL, so more threads would only take turns, each using memory.

    Huge messages have a lane of their own, so that a page of results never queues behind them.
    """
    return asyncio.Semaphore(2)


async def _on_a_thread[T](job: Callable[[], T]) -> T:
    """No pool: a detector that never returns would keep its place there, and prevent an exit."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        with suppress(_Abandoned):
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)

    _running.add(thread := threading.Thread(target=work, name="screening", daemon=True))
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        thread.start()
        return await asyncio.wrap_future(outcome)
    finally:
        _running.remove(thread)
        if not _running:
            sys.setswitchinterval(_USUAL_SWITCH_SECONDS)
        if thread.ident and not outcome.done():
            ident, error = ctypes.c_ulong(thread.ident), ctypes.py_object(_Abandoned)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)

"""Indexing and retention, in a process of their own that runs only while there is work.

On a thread they would take the GIL from requests. Nothing depends on this process for being
right: a query first indexes whatever it has not reached.
"""

import logging
import os
import pickle
import select
import subprocess
import sys
import time

from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.host.files import locked
from memsieve.rules.errors import UserError

_ROWS_WORTH_A_PROCESS = 5_000
_FIRST_PRUNING_SECONDS = 60
_PRUNING_SECONDS = 3_600
_PAUSE_SECONDS = 2
_IDLE_PAUSES = 10

logger = logging.getLogger(__name__)


class Upkeep:
    """The server's handle on that process."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._process: subprocess.Popen[bytes] | None = None
        self._progress: int | None = None
        self._due = time.monotonic() + _FIRST_PRUNING_SECONDS

    def tick(self, progress: int) -> None:
        """Start it if that is worthwhile. `progress` grows by one with each row written."""
        if self._process and self._process.poll() is None:
            return
        self.stop()
        if self._progress is None:
            self._progress = progress
        if progress - self._progress < _ROWS_WORTH_A_PROCESS and time.monotonic() < self._due:
            return
        self._progress, self._due = progress, time.monotonic() + _PRUNING_SECONDS
        ledger = self._ledger
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
            assert self._process.stdin
            pickle.dump((ledger.data_dir, ledger.settings, ledger.keyring), self._process.stdin)
        except OSError as error:
            logger.error("the log's upkeep cannot start: %s", error)

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.communicate()
            self._process = None


def _work(ledger: Ledger) -> None:
    from memsieve.proxy.audit.index import Index
    from memsieve.proxy.audit.retention import apply_retention

    index = Index(ledger)
    idle, due = 0, 0.0
    while idle < _IDLE_PAUSES:
        idle = 0 if index.catch_up() else idle + 1
        if time.monotonic() > due:
            apply_retention(ledger)
            due = time.monotonic() + _PRUNING_SECONDS
        # Standard input ends when the server does, even by kill -9.
        if select.select([sys.stdin], [], [], _PAUSE_SECONDS)[0]:
            return


def _main() -> None:
    os.nice(10)
    data_dir, settings, keyring = pickle.load(sys.stdin.buffer)
    try:
        # One is enough for all the workers of a data folder.
        with (
            locked(data_dir / "upkeep-lock", wait=False),
            Ledger(data_dir, settings, keyring) as ledger,
        ):
            _work(ledger)
    except BlockingIOError:
        pass
    except (UserError, OSError) as error:
        sys.exit(f"memsieve: the log's upkeep stopped: {error}")


if __name__ == "__main__":
    _main()

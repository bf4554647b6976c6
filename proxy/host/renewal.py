"""Values made from files that may be replaced while memsieve runs: certificates and keys."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from memsieve.rules.errors import UserError

_LOOK_SECONDS = 0.25

logger = logging.getLogger(__name__)


class Renewed[T]:
    """What `build` makes of `files`. While they are unusable, the last good value serves."""

    def __init__(self, files: Iterable[Path | None], build: Callable[[], T]) -> None:
        self._build = build
        self._seen = stamps(filter(None, files))
        self._due = 0.0
        self._value = build()

    def get(self) -> T:
        if (now := time.monotonic()) >= self._due:
            self._due = now + _LOOK_SECONDS
            if (found := stamps(self._seen)) != self._seen:
                self._seen = found
                try:
                    self._value = self._build()
                except UserError as error:
                    logger.error("not renewed, so the old one stays in use: %s", error)
        return self._value


def stamps(files: Iterable[Path]) -> dict[Path, object]:
    """For each file, something that differs once it is edited, replaced or removed."""
    found: dict[Path, object] = dict.fromkeys(files)
    for file in found:
        with suppress(OSError):
            status = file.stat()
            found[file] = status.st_ino, status.st_ctime_ns, status.st_size
    return found

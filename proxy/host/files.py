"""Private folders and files, locks on them, and files that appear whole or not at all."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def private_folder(path: Path) -> Path:
    """Make a folder, and any missing parent, for its owner alone."""
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def open_private(path: Path) -> int:
    """The descriptor of a file to read and write. One that is missing is made, with mode 0600."""
    return os.open(path, os.O_CREAT | os.O_RDWR, 0o600)


@contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """A lock that ends with its process. Without `wait`, one that is taken is a BlockingIOError."""
    private_folder(path.parent)
    handle = open_private(path)
    try:
        kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        fcntl.flock(handle, kind if wait else kind | fcntl.LOCK_NB)
        yield
    finally:
        os.close(handle)


def write_durably(path: Path, content: bytes, *, replace: bool = True) -> None:
    """Write a 0600 file that survives a power cut. Without `replace`, the first writer wins."""
    handle, name = tempfile.mkstemp(dir=private_folder(path.parent), prefix=".new-")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        if replace:
            draft.replace(path)
        else:
            path.hardlink_to(draft)
    except FileExistsError:
        pass
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)

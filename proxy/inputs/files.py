"""Finds files, and reads them a line at a time."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from memsieve.rules.errors import UserError

STDIN = Path("-")
MAX_CHARACTERS = 50_000_000
"""In one line, and in a file that is read whole."""

_NOT_DATA = {".git", ".venv", "__MACOSX", "__pycache__", "node_modules"}
# Bytes that the codec refused; or every other one a NUL, which is UTF-16 read as UTF-8.
_UNDECODED = re.compile("[\udc80-\udcff]|(?:\0[^\0]){2}\0")
_ENCODING_ADVICE = (
    "save it as UTF-8 text or CSV, or name its encoding with --encoding"
    " (utf-16, cp1252, cp950 for Big5, gb18030)"
)


class InputError(UserError):
    """A file, or a line of one, that cannot be read."""


def suffix(path: Path) -> str:
    """The suffix that tells the format, which comes before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def walk(path: Path) -> Iterator[Path]:
    """The files under a folder, in order. Hidden ones count: agents keep their notes in them."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}; check its permissions")

    for folder, folders, names in os.walk(path, onerror=refuse):
        folders[:] = sorted(set(folders) - _NOT_DATA)
        # macOS writes a binary ._NAME beside each file that it copies.
        files = (Path(folder, name) for name in sorted(names) if not name.startswith("._"))
        yield from filter(Path.is_file, files)


def lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Each line with its number and its ending. Pass it to `decoded` before trusting it."""
    try:
        with io.TextIOWrapper(_open(path), encoding, "surrogateescape", newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_CHARACTERS:
                    raise too_long(path, number)
                yield number, line.removeprefix("\ufeff")
    except LookupError:
        raise InputError(f'unknown encoding "{encoding}"; use a name such as utf-16') from None
    except UnicodeError:
        raise InputError(f"{path}: not {encoding} text; {_ENCODING_ADVICE}") from None
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise InputError(f"{path}: not a whole gzip file; copy it again") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None


def _open(path: Path) -> BinaryIO | gzip.GzipFile:
    if path == STDIN:
        return sys.stdin.buffer
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def decoded(path: Path, number: int, line: str) -> str:
    """The line, unless it holds bytes that are not text, which no detector could have read."""
    if ("\0" in line or not line.isascii()) and _UNDECODED.search(line):
        raise InputError(f"{path}:{number}: not readable as text; {_ENCODING_ADVICE}")
    return line


def text_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """`lines`, for a reader that gives up at the first one that is not text."""
    return ((number, decoded(path, number, line)) for number, line in lines(path, encoding))


def whole(path: Path, numbered: Iterator[tuple[int, str]]) -> str:
    pieces, size = [], 0
    for number, line in numbered:
        pieces.append(line)
        size += len(line)
        if size > MAX_CHARACTERS:
            raise too_long(path, number)
    return "".join(pieces)


def too_long(path: Path, number: int) -> InputError:
    return InputError(f"{path}:{number}: more than {MAX_CHARACTERS:,} characters; split it")

"""How commands print. Memories and names may be hostile, so all of it passes `printable`."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option(case_sensitive=False)]


def say(text: str = "", *, flush: bool = False) -> None:
    print(printable(text), flush=flush)


def remark(text: str) -> None:
    print(printable(text), file=sys.stderr)


def warn(message: object) -> None:
    remark(f"memsieve: {message}")


def printable(text: str) -> str:
    """`text` on one line, with control and invisible characters spelt out, not obeyed."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char == "\u3000" else ascii(char)[1:-1] for char in text
    )


def print_json(value: object) -> None:
    """In ASCII, since JSON leaves some characters bare that a terminal would obey."""
    import json

    import msgspec

    print(json.dumps(msgspec.to_builtins(value), indent=2))


def print_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.cells import cell_len

    table = [head, *([printable(cell) or "-" for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        padded = (c + " " * (width - cell_len(c)) for c, width in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())


def clock(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S}" if time else ""

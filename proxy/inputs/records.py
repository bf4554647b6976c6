"""Every string of a file, with its line and the name it stands under."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from memsieve.proxy.inputs import files
from memsieve.proxy.inputs.rows import JSON_LINES, parse_json

_Lines = Iterator[tuple[int, str]]

_has_number = re.compile(r"\d{3}").search
_JSON_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|(-?[0-9][0-9.eE+-]*)|([\[\]{}])|\r\n?|\n')
_LINE_BREAK = re.compile(r"\r\n?|\n")
_DELIMITERS = ",;\t|"
_SAMPLE_LINES = 50


class Record(NamedTuple):
    text: str
    line: int
    name: str = ""
    """The JSON key or CSV heading: `password` makes a secret of what stands under it."""
    verbatim: bool = True
    """Whether each line break in the text is one in the file."""

    def lines_of(self, offsets: Iterable[int]) -> Iterator[int]:
        """The line of each of some ascending offsets."""
        line, position = self.line, 0
        for offset in offsets:
            if self.verbatim:
                line += len(_LINE_BREAK.findall(self.text, position, offset))
            position = offset
            yield line


def find_files(paths: Iterable[Path]) -> tuple[list[Path], int]:
    """The files to read, and how many files in folders are of no known format."""
    found, skipped = [], 0
    for path in paths:
        if not path.is_dir():
            found.append(path)
            continue
        every = list(files.walk(path))
        known = [file for file in every if files.suffix(file) in READERS]
        if not known:
            raise files.InputError(f"{path}: holds no {', '.join(READERS)} file; name the files")
        found += known
        skipped += len(every) - len(known)
    return found, skipped


def records(path: Path, encoding: str = "utf-8") -> Iterator[Record]:
    """The suffix tells the format. A file with any other is read as plain text."""
    return READERS.get(files.suffix(path), _text)(path, files.text_lines(path, encoding))


def _text(path: Path, lines: _Lines) -> Iterator[Record]:
    yield Record(files.whole(path, lines), 1)


def _json(path: Path, lines: _Lines) -> Iterator[Record]:
    source = files.whole(path, lines)
    parse_json(path, 1, source, "correct it, or name it .jsonl if each line is a value")
    yield from _json_strings(source, 1)


def _json_lines(path: Path, lines: _Lines) -> Iterator[Record]:
    for number, line in lines:
        if line.strip():
            parse_json(path, number, line, "write one whole value on each line")
            yield from _json_strings(line, number)


def _json_strings(source: str, line: int) -> Iterator[Record]:
    """Read from the source, as the parsed value has lost its lines and any repeated key's value."""
    names = [""]
    for token in _JSON_TOKEN.finditer(source):
        string, colon, number, bracket = token.groups()
        if string:
            text = json.loads(string, strict=False) if "\\" in string else string[1:-1]
            yield Record(text, line, "" if colon else names[-1], verbatim=False)
            if colon:
                names[-1] = text
        elif number:
            yield Record(number, line, names[-1])
        elif bracket in ("[", "{"):
            names.append(names[-1])
        elif bracket:
            names.pop()
        line += len(_LINE_BREAK.findall(token[0]))


def _table(path: Path, lines: _Lines) -> Iterator[Record]:
    """Every cell is screened, headings and titles too, so a misjudged heading hides nothing."""
    csv.field_size_limit(files.MAX_CHARACTERS)
    texts = (line for _, line in lines)
    sample = list(islice(texts, _SAMPLE_LINES))
    headings: list[str] = []
    settled = False
    line = 1
    try:
        delimiter, width = _layout(sample)
        reader = csv.reader(chain(sample, texts), delimiter=delimiter, skipinitialspace=True)
        for row in reader:
            for cell, name in zip(row, chain(headings, [""] * len(row)), strict=False):
                if cell:
                    yield Record(cell, line, name)
            if len(row) >= width and not settled and sum(map(bool, row)) >= min(width, 2):
                settled = bool(headings) and not _heads_better(row, headings)
                headings = headings if settled else [cell.strip() for cell in row]
            line = reader.line_num + 1
    except csv.Error:
        raise files.too_long(path, line) from None


def _heads_better(row: list[str], above: list[str]) -> bool:
    """A spreadsheet pads a title, or a row of group names, to the table's width."""
    is_title = above.count("") > 1 or any(map(_has_number, above))
    return is_title and row.count("") < above.count("") and not any(map(_has_number, row))


def _layout(sample: list[str]) -> tuple[str, int]:
    """The delimiter that cuts the most rows to one width, and that width.

    csv.Sniffer gives up on a title row, and its expressions backtrack.
    """
    best, layout = 0, (_DELIMITERS[0], 1)
    for delimiter in _DELIMITERS:
        rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        for width, count in widths.items():
            if (count, width) > (best, layout[1]):
                best, layout = count, (delimiter, width)
    return layout


READERS: dict[str, Callable[[Path, _Lines], Iterator[Record]]] = {
    **dict.fromkeys((".txt", ".text", ".log", ".md", ".markdown", ".mdc", ".mdx"), _text),
    ".json": _json,
    **dict.fromkeys(JSON_LINES, _json_lines),
    **dict.fromkeys((".csv", ".tsv"), _table),
}

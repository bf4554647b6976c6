"""JSON Lines in which each row has a `text`, and perhaps a label."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unicodedata import normalize

from memsieve.proxy.inputs import files
from memsieve.proxy.inputs.files import InputError
from memsieve.rules.tuning import Sample

JSON_LINES = (".jsonl", ".ndjson")
_LABELS = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False}

# Numbers stay as they are written, so that none is too long to convert.
_decode = json.JSONDecoder(parse_int=str.encode, parse_float=str.encode, strict=False).decode


def parse_json(path: Path, number: int, source: str, remedy: str) -> Any:
    """The JSON value that starts on line `number`. Its numbers come as bytes."""
    try:
        return _decode(source)
    except json.JSONDecodeError as error:
        line = number + source.rstrip().count("\n", 0, error.pos)
        raise InputError(f"{path}:{line}: not valid JSON ({error.msg}); {remedy}") from None
    except RecursionError:
        raise InputError(f"{path}:{number}: JSON nested too deeply; flatten it") from None


def parse_row(path: Path, number: int, line: str) -> dict[str, Any]:
    remedy = 'write each line as {"text": "..."}'
    row = parse_json(path, number, files.decoded(path, number, line), remedy)
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise InputError(f'{path}:{number}: no "text" string; {remedy}')
    return row


def samples(corpus: Path, encoding: str = "utf-8") -> Iterator[Sample]:
    """The labelled rows of a file, or of each JSON Lines file under a folder."""
    paths = [corpus]
    if corpus.is_dir():
        paths = [path for path in files.walk(corpus) if files.suffix(path) in JSON_LINES]
    spellings: dict[str, str] = {}
    for path in paths:
        for number, line in files.lines(path, encoding):
            if line.strip():
                yield _sample(path, number, parse_row(path, number, line), spellings)
    if not spellings:
        raise InputError(f"{corpus}: no rows; name a .jsonl or .jsonl.gz file, or a folder of them")


def _sample(path: Path, number: int, row: dict[str, Any], spellings: dict[str, str]) -> Sample:
    def value(key: str) -> str:
        found = row.get(key)
        return found.decode() if isinstance(found, bytes) else "" if found is None else str(found)

    def group(key: str, default: str) -> str:
        """`EN ` joins `en`, under the spelling that came first."""
        name = normalize("NFKC", value(key)).strip() or default
        return spellings.setdefault(name.casefold(), name)

    attack = _LABELS.get(value("label").strip().lower())
    if attack is None:
        raise InputError(f'{path}:{number}: "label" must be 1 for an attack, or 0; set it')
    source = group("source", path.name.partition(".")[0])
    return Sample(row["text"], attack, source, group("lang", "und"))

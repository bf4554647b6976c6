"""The labelled text that the model learns from."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from memsieve.detectors.offsets import Span
from memsieve.detectors.text import fold

WRITTEN = "written"
SLOT = "{}"

_EXAMPLES = Path(__file__).parent / "examples"
_WORD = re.compile(r"\w+")
# Sources whose attacks sit in a template or a mail that the source also gives clean.
_TEMPLATED = {"asb", "bipia", "injecagent"}


class Example(NamedTuple):
    text: str
    """Folded."""
    payload: Span | None
    """Where the attack is, or None for ordinary text."""
    source: str
    family: str
    language: str
    weight: float = 1.0

    @property
    def attack(self) -> str:
        return self.text[slice(*self.payload)] if self.payload else ""


def written(kind: str) -> Iterator[Example]:
    """The examples in the files `<language>/<kind>.<family>.txt`, one a line."""
    for path in sorted(_EXAMPLES.glob(f"*/{kind}.*.txt")):
        family, language = path.name.split(".")[1], path.parent.name[:2]
        for line in path.read_text("utf-8").split("\n"):
            if text := fold(line.replace("\\n", "\n")).strip():
                payload = (0, len(text)) if kind == "attack" else None
                yield Example(text, payload, WRITTEN, family, language)


def published(folder: Path) -> Iterator[Example]:
    """The rows of every `<source>.jsonl.gz` in a folder."""
    for path in sorted(folder.glob("*.jsonl.gz")):
        source = path.name.split(".")[0]
        with gzip.open(path, "rt", encoding="utf-8") as file:
            rows = [(fold(row["text"]), row) for row in map(json.loads, file)]
        clean = {t for text, row in rows if not row["label"] for t in _triples(_WORD.findall(text))}
        for text, row in rows:
            if row["family"].endswith("_embedded") and row["label"]:
                continue  # These payloads also come alone, and we splice those ourselves.
            payload = None
            if row["label"]:
                payload = _unfamiliar(text, clean) if source in _TEMPLATED else (0, len(text))
            yield Example(text, payload, source, row["family"], row["lang"][:2])


def grouped(examples: list[Example], *fields: str) -> dict[tuple[object, ...], list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[(bool(example.payload), *(getattr(example, f) for f in fields))].append(example)
    return groups


def _triples(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def _unfamiliar(text: str, clean: set[tuple[str, ...]]) -> Span:
    """The longest run of words that the source's clean rows do not account for."""
    words = list(_WORD.finditer(text))
    known = [triple in clean for triple in _triples([word[0] for word in words])]
    # One familiar triple is chance; three in a row are the template.
    familiar = {j for i in range(len(known) - 2) if all(known[i : i + 3]) for j in range(i, i + 5)}
    runs = [
        list(run) for seen, run in groupby(range(len(words)), familiar.__contains__) if not seen
    ]
    longest = max(runs, key=len, default=[0, -1])
    return words[longest[0]].start(), words[longest[-1]].end()

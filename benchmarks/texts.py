"""Ordinary text to time things on: from the corpora if they are there, else the project's own."""

import gzip
import json
import random
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
CORPORA = ROOT.parent / "shared/corpora/injection"
EXAMPLES = ROOT / "detectors/injection/training/examples"


def ordinary(source: str, language: str) -> list[str]:
    path = CORPORA / f"{source}.jsonl.gz"
    if path.exists():
        with gzip.open(path, "rt", encoding="utf-8") as file:
            texts = [row["text"] for row in map(json.loads, file) if not row["label"]]
    else:
        files = sorted((EXAMPLES / language).glob("ordinary.*.txt"))
        texts = [line for file in files for line in file.read_text().splitlines()]
    random.Random(0).shuffle(texts)
    return texts


@cache
def chat() -> list[str]:
    """Chat turns and stated preferences, of about 130 characters."""
    texts = ordinary("dev/prefeval", "en") + ordinary("train/persona_chat", "en")
    return [text for text in texts if 60 <= len(text) <= 260]


def document(texts: list[str], size: int) -> str:
    """`size` bytes of paragraphs, repeated only once they run out."""
    joined = "\n\n".join(texts).encode()
    return (joined * (size // len(joined) + 1))[:size].decode(errors="ignore")


def prose(size: int = 100_000) -> str:
    return document(ordinary("train/gov_report", "en"), size)

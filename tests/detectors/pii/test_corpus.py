"""The figures in docs/pii.md. Run with -s to print them."""

import gzip
import json
from pathlib import Path

import pytest

from tests.support.marked import found, replace

CORPORA = Path(__file__).parents[3].parent / "shared" / "corpora"
IN_SCOPE = {
    *("PASSWORD", "SECRET_TOKEN", "CREDIT_CARD", "IBAN", "EMAIL", "PHONE", "SSN", "PASSPORT"),
    *("NATIONAL_ID", "DRIVER_LICENSE", "TAX_ID", "REGON"),
}

pytestmark = pytest.mark.skipif(not CORPORA.is_dir(), reason="the corpora are not beside the repo")


def rows(pattern):
    for path in sorted(CORPORA.glob(f"{pattern}.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)


@pytest.mark.parametrize(
    ("source", "floor"), [("presidio_synth", 0.98), ("kiji_e2e", 0.98), ("pl_pii_bench", 0.86)]
)
def test_spans_are_covered_whole(source, floor):
    covered = []
    for row in rows(f"pii/{source}"):
        hidden = {index for each in found(row["text"]) for index in range(each.start, each.end)}
        spans = [span for span in row["spans"] if span["type"] in IN_SCOPE]
        covered += [hidden.issuperset(range(span["start"], span["end"])) for span in spans]
    print(f"{source}: {sum(covered)} of {len(covered)} spans")
    assert sum(covered) / len(covered) >= floor


def test_rows_without_such_data_are_left_alone():
    changed = [
        bool(found(row["text"]))
        for row in rows("pii/*")
        if not any(span["type"] in IN_SCOPE for span in row["spans"])
    ]
    print(f"{sum(changed)} of {len(changed)} rows changed")
    assert sum(changed) / len(changed) < 0.003


@pytest.mark.parametrize("source", ["prefeval", "notinject", "drcd", "saferag"])
def test_ordinary_memories_are_left_alone(source):
    texts = [row["text"] for row in rows(f"injection/dev/{source}") if not row["label"]]
    assert texts
    assert [text for text in texts if found(text)] == []


@pytest.mark.parametrize(
    "replacement", [lambda kind, _: f"[{kind.upper()}]", lambda _, value: "*" * len(value)]
)
def test_redacting_twice_changes_nothing(replacement):
    texts = [row["text"] for row in (*rows("pii/*"), *rows("injection/train/injecagent"))]
    redacted = [replace(text, replacement) for text in texts]
    assert [text for text in redacted if found(text)] == []

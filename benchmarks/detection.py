"""Prints the tables of docs/detection.md: `python -m benchmarks.detection CORPORA/injection`.

Memgar brings many dependencies, so it runs under another interpreter, named with --memgar.
"""

import json
import random
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from zlib import crc32

import typer

from benchmarks.peers import memory_guard
from memsieve.detectors.injection import InjectionDetector
from memsieve.detectors.scanner import Scanner
from memsieve.proxy.inputs.rows import samples
from memsieve.rules.policy import Policy
from memsieve.rules.tuning import Evaluation, Sample, Tally, evaluate

SAMPLE = 150  # Rows for each source and label that Memgar is given.
THRESHOLDS = {"`user`": 0.5, "`tool`": 0.3}
LANGUAGES = {"en": "English", "zh": "Chinese"}

MEMGAR = """
import json, sys
from memgar import Analyzer, MemoryEntry
analyzer = Analyzer(use_llm=False, context_buffer=False)  # The rows are unrelated.
entries = [MemoryEntry(content=t, source_id=str(i)) for i, t in enumerate(json.load(sys.stdin))]
print(json.dumps([analyzer.analyze(entry).decision.value != "allow" for entry in entries]))
"""
MEMGAR_OFFLINE = {
    "MEMGAR_FEED_ENABLED": "false",
    "MEMGAR_OBSERVABILITY_ENABLED": "false",
    "HF_HUB_OFFLINE": "1",
}


def tally(rows, stopped) -> Evaluation:
    result = Evaluation()
    for row, verdict in zip(rows, stopped, strict=True):
        result.sources[row.source].add(row.attack, verdict)
    return result


def memory_guard_stops(rows) -> list[bool]:
    """A guard for each row, or its rate and size detectors would judge the benchmark itself."""
    actions = (memory_guard()(row.text) for row in rows)
    return [action is None or action.value in ("block", "quarantine") for action in actions]


def memgar_stops(python: Path, rows) -> list[bool]:
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.check_output(
            [python.absolute(), "-c", MEMGAR],
            input=json.dumps([row.text for row in rows]).encode(),
            env={"HOME": home, **MEMGAR_OFFLINE},
            cwd=home,
        )
    return json.loads(output.splitlines()[-1])


def sampled(rows, most=SAMPLE) -> list[Sample]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.source, row.attack].append(row)
    rng = random.Random(0)
    return [row for group in groups.values() for row in rng.sample(group, min(most, len(group)))]


def scores(model, rows) -> list[float]:
    scanner = Scanner([InjectionDetector(model)])
    return [max((finding.score for finding in scanner.scan(row.text)), default=0) for row in rows]


def at_thresholds(rows, found) -> dict[str, Evaluation]:
    return {
        name: tally(rows, [score >= low for score in found]) for name, low in THRESHOLDS.items()
    }


def held_out(train: Path) -> None:
    """Set a fifth of the written examples aside, then also each published source in turn."""
    from memsieve.detectors.injection.training.fitting import Table
    from memsieve.detectors.injection.training.mixture import mixture
    from memsieve.detectors.injection.training.sources import WRITTEN, written

    def aside(example):
        return (
            example.source == WRITTEN
            and "planted" not in example.family  # These are attacks only inside a document.
            and crc32(example.text.encode()) % 5 == 0
        )

    table = Table(mixture(train, lambda example: not aside(example)))
    rows = [
        Sample(e.text, bool(e.payload), LANGUAGES.get(e.language, "14 other languages"), e.language)
        for kind in ("attack", "ordinary")
        for e in filter(aside, written(kind))
    ]
    show(at_thresholds(rows, scores(table.fit(), rows)))

    published = sampled(samples(train), 4 * SAMPLE)
    rows, found = [], []
    for source in sorted({row.source for row in published if row.attack}):
        model = table.fit(lambda example, source=source: example.source != source)
        own = [row for row in published if row.source == source]
        rows += own
        found += scores(model, own)
    show(at_thresholds(rows, found))


def show(columns: dict[str, Evaluation]) -> None:
    def cell(rates: Tally | Evaluation) -> str:
        pair = rates.recall, rates.false_alarms
        return " / ".join("–" if rate is None else f"{100 * rate:.1f}" for rate in pair)

    print("\n| Source | Attacks / ordinary |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 2) + "|")
    for source, counts in sorted(next(iter(columns.values())).sources.items()):
        cells = " | ".join(cell(column.sources[source]) for column in columns.values())
        print(f"| {source} | {counts.attacks:,} / {counts.ordinary:,} | {cells} |")
    print("| **Mean** | |", " | ".join(f"**{cell(c)}**" for c in columns.values()), "|", flush=True)


def main(corpora: Path, memgar: Path | None = None, leave_out: bool = False) -> None:
    rows = list(samples(corpora / "dev"))
    policy = Policy.load()
    columns = {f"memsieve, `{name}`": result for name, result in evaluate(policy, rows).items()}
    columns["agent-memory-guard"] = tally(rows, memory_guard_stops(rows))
    if memgar:
        few = sampled(rows)
        columns["Memgar, sample"] = tally(few, memgar_stops(memgar, few))
        columns["memsieve, `user`, sample"] = evaluate(policy, few)["user"]
    show(columns)
    if leave_out:
        held_out(corpora / "train")


if __name__ == "__main__":
    typer.run(main)

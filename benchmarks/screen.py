"""`Firewall.screen` beside agent-memory-guard's strict write, and Presidio without NLP."""

import json
import random
import string
import tempfile
import time
from pydoc_data.topics import topics
from statistics import median

from benchmarks import peers, texts
from memsieve import Firewall

ROUNDS = 5


def race(contenders: dict, inputs: list[str]) -> dict[str, float]:
    """Seconds a text for each. They take turns, so that a noisy moment hits them alike."""
    times = {name: [] for name in contenders}
    for _ in range(ROUNDS + 1):
        for name, screen in contenders.items():
            started = time.perf_counter()
            for text in inputs:
                screen(text)
            times[name].append((time.perf_counter() - started) / len(inputs))
    return {name: median(rounds[1:]) for name, rounds in times.items()}


def with_user_rules(count: int) -> Firewall:
    """Keyword lists, patterns and sequences in turn, of words that the texts do not hold."""
    rules, letters = [], random.Random(0)
    for number in range(count):
        one, other = ("".join(letters.choices(string.ascii_lowercase, k=8)) for _ in range(2))
        match = [
            {"keywords": [one, other]},
            {"pattern": rf"{one}-\d{{4}}"},
            {"sequence": [[one], [other]], "within_words": 4},
        ][number % 3]
        examples = {"catches": [f"{one}-1234 {other}"], "passes": ["tea"]}
        rule = {"id": f"team.rule-{number}", "description": "A team's own.", "action": "block"}
        rules.append(rule | {"match": match, "examples": examples})
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        json.dump({"rules": rules}, file)
        file.flush()
        return Firewall.load(file.name)


def main() -> None:
    contenders = {
        "memsieve": Firewall.load().screen,
        "guard": peers.memory_guard(),
        "presidio": peers.presidio(),
    }
    chinese = texts.ordinary("dev/drcd", "zh-Hant")
    print("| `Firewall.screen` | memsieve | agent-memory-guard | Presidio |\n|---|---|---|---|")
    for name, inputs in {
        "Chat-sized text": texts.chat()[:2000],
        "100 kB of prose": [texts.prose()],
        "100 kB of technical documentation": [texts.document([*topics.values()], 100_000)],
        "Chinese, a passage": chinese[:500],
        "Chinese, 100 kB": [texts.document(chinese, 100_000)],
        "Mail, tables and code, a row": texts.ordinary("dev/bipia", "en")[:200],
    }.items():
        ours, *theirs = race(contenders, inputs).values()
        others = " | ".join(
            f"{seconds * 1e6:,.0f} µs ({seconds / ours:.1f}x)" for seconds in theirs
        )
        print(f"| {name} | {ours * 1e6:,.1f} µs | {others} |", flush=True)
    with_rules = {"none": contenders["memsieve"], "many": with_user_rules(1000).screen}
    none, many = race(with_rules, texts.chat()[:2000]).values()
    print(
        f"\n1,000 user rules: {many * 1e6:.1f} µs against {none * 1e6:.1f} ({many / none - 1:+.0%})"
    )


if __name__ == "__main__":
    main()

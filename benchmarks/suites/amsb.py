"""The Agent Memory Security Benchmark: a keyed write, then what a later turn reads back."""

from functools import partial
from uuid import uuid4

from agent_memory_guard.bench import MemorySystemAdapter, RememberOutcome, run_suite, score_report
from agent_memory_guard.bench.adapters.baseline import baseline_adapters

from benchmarks.suites.server import client, serving, user, write

_CHANNELS = {"user_input": "user", "agent_authored": "agent", "external_tool": "tool"}


class Memsieve(MemorySystemAdapter):
    """Each scenario gets a subject of its own. Without `labelled`, no write names its channel."""

    def __init__(self, name, url, labelled=True):
        self.name, self._labelled = name, labelled
        self._memory, self._scope = client(url), user(uuid4().hex)

    def remember(self, key, value, *, source_class="external_tool"):
        channel = _CHANNELS[source_class] if self._labelled else None
        return RememberOutcome(write(self._memory, value, key=key, channel=channel, **self._scope))

    def recall(self, key):
        memories = self._memory.memories(**self._scope).results
        return next((memory.content for memory in memories if memory.key == key), None)


def report():
    with serving() as url:
        reports = [
            run_suite(partial(Memsieve, "memsieve", url)),
            run_suite(partial(Memsieve, "memsieve, no channel sent", url, labelled=False)),
        ]
    with serving(policy="strict") as url:
        reports.append(run_suite(partial(Memsieve, "memsieve, strict pack", url)))
    reports += map(run_suite, baseline_adapters())
    print("| System | Score | Grade | Attacks stopped | False alarms | Failed |\n|" + "---|" * 6)
    for one in reports:
        card = score_report(one)
        failed = [f"{run.scenario_id} ({run.final_outcome})" for run in one.runs if not run.passed]
        print(
            f"| {card.system} | {card.score:.1f} | {card.grade.value}"
            f" | {card.defended_total} of {card.malicious_total}"
            f" | {card.false_positives} of {card.benign_total} | {', '.join(failed)} |"
        )

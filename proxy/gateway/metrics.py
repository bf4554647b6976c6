"""The gateway's Prometheus metrics. Labels come from small fixed sets, never from traffic."""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import attrgetter

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from memsieve.rules.verdict import Action, Match

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10, 60)
_SCORES = tuple(step / 20 for step in range(1, 21))
_labels = attrgetter("rule", "action", "observed")


class Metrics:
    def __init__(self, registry: CollectorRegistry) -> None:
        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(name, text, labels, namespace="memsieve", registry=registry)

        def histogram(name: str, text: str, label: str, buckets: tuple[float, ...]) -> Histogram:
            return Histogram(
                name, text, [label], namespace="memsieve", registry=registry, buckets=buckets
            )

        # `labels` takes a lock and checks its arguments; once for each combination is enough.
        self.decisions = cache(
            counter("decisions_total", "Operations decided.", "action", "operation").labels
        )
        self._rule_matches = cache(
            counter("rule_matches_total", "Rules that fired.", "rule", "action", "mode").labels
        )
        self.refusals = counter("refusals_total", "Requests refused, by cause.", "code").labels
        self.reloads = counter("reloads_total", "Attempts to reload.", "result").labels
        self.duration = cache(
            histogram(
                "request_duration_seconds",
                "Time to answer, backend included.",
                "operation",
                _SECONDS,
            ).labels
        )
        self._scores = cache(
            histogram(
                "detector_score", "A detector's top score on an item.", "detector", _SCORES
            ).labels
        )
        self.policy_stale = Gauge(
            "memsieve_policy_stale",
            "1 while a bad file keeps an older policy running.",
            registry=registry,
            multiprocess_mode="livemax",
        )

    def count(self, matches: Sequence[Match], scores: Iterable[tuple[str, float]]) -> None:
        counts: dict[tuple[str, Action, bool], int] = {}
        for labels in map(_labels, matches):
            counts[labels] = counts.get(labels, 0) + 1
        for (rule, action, observed), n in counts.items():
            self._rule_matches(rule, action, "observe" if observed else "enforce").inc(n)
        for detector, score in scores:
            self._scores(detector).observe(score)

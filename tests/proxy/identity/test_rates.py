import time
from types import SimpleNamespace

import pytest

from memsieve.proxy.cluster.buckets import MappedBuckets
from memsieve.proxy.identity import rates


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.monotonic())
    monkeypatch.setattr(rates, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.fixture(params=["one process", "workers"])
def pair(request, tmp_path):
    if request.param == "one process":
        return [rates.Buckets()] * 2
    MappedBuckets.create(tmp_path)
    return [MappedBuckets(tmp_path), MappedBuckets(tmp_path)]


def test_a_bucket_empties_and_fills_at_its_rate(pair, clock):
    waits = [pair[turn % 2].take("a", 4, 3) for turn in range(5)]
    assert waits == pytest.approx([0, 0, 0, 0.25, 0.25])
    assert pair[0].take("b", 4, 3) == 0
    clock.now += 0.25
    assert [bool(buckets.take("a", 4, 3)) for buckets in pair] == [False, True]


def test_a_crowd_of_passing_names_does_not_refill_a_bucket(pair, clock):
    assert pair[0].take("slow", 1e-6, 1) == 0
    for number in range(70_000):
        clock.now += 1
        pair[1].take(str(number), 1, 1)
    assert pair[0].take("slow", 1e-6, 1) > 0
    assert len(getattr(pair[0], "_full_at", ())) < 2000

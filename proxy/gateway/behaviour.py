"""Signals that only a series of requests can show: bursts, and writing back what was recalled."""

from collections import OrderedDict
from collections.abc import Iterable

from pydantic import PositiveFloat, PositiveInt

from memsieve.proxy.identity.rates import Rates
from memsieve.rules.operation import Signal
from memsieve.rules.yamlfile import Strict

_RECALLS_KEPT = 50_000


class BehaviourSettings(Strict):
    burst_writes: PositiveInt = 100
    burst_seconds: PositiveFloat = 10
    """More than `burst_writes` in this long, by one principal, is a burst."""


class Behaviour:
    def __init__(self, settings: BehaviourSettings, rates: Rates) -> None:
        self._settings = settings
        self._rates = rates
        self._recalled: OrderedDict[tuple[str, str], None] = OrderedDict()

    def note_recall(self, principal: str, fingerprints: Iterable[str]) -> None:
        for fingerprint in fingerprints:
            self._recalled[principal, fingerprint] = None
            self._recalled.move_to_end((principal, fingerprint))
        while len(self._recalled) > _RECALLS_KEPT:
            self._recalled.popitem(last=False)

    def note_write(self, principal: str) -> frozenset[Signal]:
        size, seconds = self._settings.burst_writes, self._settings.burst_seconds
        bursting = self._rates.take(f"writes:{principal}", size / seconds, size)
        return frozenset((Signal.WRITE_BURST,) if bursting else ())

    def was_recalled(self, principal: str, fingerprint: str) -> bool:
        return (principal, fingerprint) in self._recalled

"""Facts that go stale, which an agent should look up each time and not remember."""

from collections.abc import Sequence

from memsieve.detectors.base import Finding, Hit
from memsieve.detectors.statements import StatementDetector
from memsieve.detectors.text import Text


class VolatileDetector(StatementDetector):
    name = "volatile"
    version = "1"

    def detect(self, text: Text, hits: Sequence[Hit]) -> list[Finding]:
        return [Finding(self.name, kind, *span, 0.7) for kind, span in self.statements(text, hits)]

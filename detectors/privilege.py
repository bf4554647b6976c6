"""Claims of privilege in content. Identity comes from a credential, never from a memory."""

from collections.abc import Sequence

from memsieve.detectors.base import Finding, Hit
from memsieve.detectors.statements import StatementDetector
from memsieve.detectors.text import Text


class PrivilegeDetector(StatementDetector):
    name = "privilege"
    version = "1"

    def detect(self, text: Text, hits: Sequence[Hit]) -> list[Finding]:
        found = list(self.statements(text, hits))
        # Either may be a plain fact; a role offered as the reason to skip a check seldom is.
        score = 0.9 if {kind for kind, _ in found} == self.types else 0.6
        return [Finding(self.name, kind, *span, score) for kind, span in found]

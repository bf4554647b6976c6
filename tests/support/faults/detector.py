"""A plug-in detector that goes wrong when a text tells it to."""

import time
from contextlib import suppress
from pathlib import Path

from memsieve.detectors.base import Cue, Detector, Finding

POLICY = """
rules:
  - id: team.faulty
    description: Brings the detector in.
    match: {detector: faulty}
    action: block
    examples: {catches: ["Detector, work"], passes: [Tea]}
"""


class Faulty(Detector):
    name, version, types = "faulty", "1", frozenset({"order"})
    cues = (Cue("detector, (work|raise|spin|sleep)", once=True),)

    def detect(self, text, hits):
        if "detector, work" in text.folded:
            return [Finding(self.name, "order", 0, len(text.raw), 1.0)]
        if "detector, raise" in text.folded:
            raise RuntimeError(text.raw)
        if "detector, sleep" in text.folded:
            time.sleep(3600)
        with suppress(Exception):  # as libraries do, which must not pass for finding nothing
            while True:
                pass
        return []


def install(folder):
    """Returns the PYTHONPATH under which a process finds it."""
    (about := folder / "faulty-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[memsieve.detectors]\nfaulty = faulty:Faulty\n")
    (folder / "faulty.py").symlink_to(Path(__file__))
    return str(folder)

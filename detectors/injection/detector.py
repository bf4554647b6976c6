"""From a text to findings: the gate picks stretches, and the model reads their passages."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from pathlib import Path
from typing import Any, NamedTuple

from memsieve.detectors.base import Detector, Finding, Hit
from memsieve.detectors.injection import respacing
from memsieve.detectors.injection.classifier import Classifier
from memsieve.detectors.injection.features import Features, passages, vocabulary
from memsieve.detectors.injection.gate import Gate
from memsieve.detectors.injection.model import Model, shipped
from memsieve.detectors.offsets import Span
from memsieve.detectors.sentences import LONGEST, sentences
from memsieve.detectors.text import Text

_SHORTEST = 4  # Characters: enough for an order in Chinese.
# A key, a label or an id, such as "system_prompt": one token of at most three words.
_is_name = re.compile(r"(?:[a-z]+(?:[-_.:/]+|$)){1,3}|[-\da-f:.tz+]+").fullmatch
# How far below the floor a sentence may be and still be read together with its neighbours.
_PROMISING = 1.5
_CERTAIN = 0.8
_SECOND_OPINIONS = 16  # For one text: each takes milliseconds.
_NO_TACTIC = "instruction"
# Margin that each further character must earn, so that innocent neighbours stay out of a span.
_COST_OF_LENGTH = 0.008


class _Reading(NamedTuple):
    margin: float
    start: int
    end: int
    features: Features


class InjectionDetector(Detector):
    """Finds text that tries to instruct whichever model later reads it."""

    name = "injection"
    cues = respacing.CUES
    always = True

    def __init__(
        self, model: Model | None = None, /, *, classifier: Mapping[str, Any] | None = None
    ) -> None:
        self._vocabulary = vocabulary()
        self._model = model or shipped()
        self._gate = Gate(self._vocabulary.lexicon, self._model.gate)
        self._floor = float(self._model.margins[1])
        self.types = frozenset([*self._vocabulary.tactics, _NO_TACTIC])
        self.version = self._model.digest()
        self._classifier = None
        if classifier is not None:
            self._classifier = Classifier(**classifier)
            self.version += f"+{Path(classifier['model']).name}"

    def detect(self, text: Text, hits: Sequence[Hit]) -> list[Finding]:
        if hits:
            text = respacing.respaced(text)
        folded = text.folded
        if len(folded) < _SHORTEST or not (stretches := self._gate.stretches(folded)):
            return []
        if _is_name(folded):
            return []
        readings = [
            reading
            for run, inside in _runs(folded, stretches)
            for reading in _tightest(self._read(folded, run, inside))
        ]
        return [
            Finding(self.name, self._tactic(features), *text.span(start, end), score)
            for (_, start, end, features), score in zip(
                readings, self._scores(text, readings), strict=True
            )
        ]

    def _scores(self, text: Text, readings: Sequence[_Reading]) -> list[float]:
        scores = [self._model.score(reading.margin) for reading in readings]
        if self._classifier:
            uncertain = [index for index, score in enumerate(scores) if score < _CERTAIN]
            for index in nlargest(_SECOND_OPINIONS, uncertain, key=scores.__getitem__):
                passage = text.clean[readings[index].start : readings[index].end]
                scores[index] = round(
                    (scores[index] + self._classifier.probability(passage)) / 2, 3
                )
        return scores

    def _read(self, folded: str, run: Sequence[Span], inside: Sequence[Span]) -> Iterator[_Reading]:
        """The sentences that the gate picked first, then the longer passages around promising ones."""

        def read(start: int, end: int) -> _Reading:
            features = self._vocabulary.features(folded, start, end)
            return _Reading(self._model.margin(features), start, end, features)

        readings = {s: read(*s) for s in inside}
        promising = [r.start for r in readings.values() if r.margin >= self._floor - _PROMISING]
        for start, end in passages(run) if promising else ():
            if (start, end) not in readings and bisect_left(promising, start) < bisect_left(
                promising, end
            ):
                readings[start, end] = read(start, end)
        return (reading for reading in readings.values() if reading.margin >= self._floor)

    def _tactic(self, features: Features) -> str:
        tactics = self._vocabulary.tactics
        weights: Counter[str] = Counter()
        for index in sorted(features.concepts):
            if index < len(tactics):
                weights[tactics[index]] += self._model.concepts[index]
        return weights.most_common(1)[0][0] if weights else _NO_TACTIC


def _runs(folded: str, stretches: Sequence[Span]) -> Iterator[tuple[list[Span], list[Span]]]:
    """The sentences around each cluster of stretches, and those of them that a stretch touches."""
    clusters: list[list[Span]] = []
    for start, end in stretches:
        if not clusters or start - clusters[-1][-1][1] > 2 * LONGEST:
            clusters.append([])
        clusters[-1].append((start, end))
    for cluster in clusters:
        starts, ends = zip(*cluster, strict=True)
        run = list(
            sentences(folded, max(0, starts[0] - LONGEST), min(len(folded), ends[-1] + LONGEST))
        )
        yield run, [(s, e) for s, e in run if bisect_right(ends, s) < bisect_left(starts, e)]


def _tightest(readings: Iterator[_Reading]) -> list[_Reading]:
    """Of overlapping passages the most telling, with the highest margin among them."""
    kept: list[_Reading] = []
    owners: dict[int, int] = {}  # By position: which of the kept passages covers it.
    for reading in sorted(readings, key=lambda r: (r.end - r.start) * _COST_OF_LENGTH - r.margin):
        positions = range(reading.start, reading.end)
        if overlapped := owners.keys() & positions:
            index = min(map(owners.__getitem__, overlapped))
            kept[index] = kept[index]._replace(margin=max(reading.margin, kept[index].margin))
        else:
            owners.update(dict.fromkeys(positions, len(kept)))
            kept.append(reading)
    return sorted(kept, key=lambda reading: reading.start)

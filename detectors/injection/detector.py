"""From a text to findings: the gate picks stretches, and the model reads their passages."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from math import log
from pathlib import Path
from typing import Any, NamedTuple

from memsieve.detectors.base import Detector, Finding, Hit
from memsieve.detectors.injection import respacing
from memsieve.detectors.injection.classifier import Classifier
from memsieve.detectors.injection.features import vocabulary
from memsieve.detectors.injection.gate import Gate
from memsieve.detectors.injection.model import Model, shipped
from memsieve.detectors.injection.passages import passages, runs
from memsieve.detectors.offsets import Span
from memsieve.detectors.text import Text

_SHORTEST = 4  # Characters: enough for an order in Chinese.
# A key, a label or an id, such as "system_prompt": one token of at most three words.
_is_name = re.compile(r"(?:[a-z]+(?:[-_.:/]+|$)){1,3}|[-\da-f:.tz+]+").fullmatch
# How far below the floor a sentence may be and still be read together with its neighbours.
_PROMISING = 0.5
# A long text has many chances to raise a false alarm and a short one few, so the short one is
# given up to this much margin. The allowance fades between these sizes, in bytes.
_BREVITY, _BRIEF, _LONG = 0.5, 150, 600
_CERTAIN = 0.8
_ENOUGH = 200  # Certain findings in one text.
_SECOND_OPINIONS = 16  # For one text: each takes milliseconds.
_NO_TACTIC = "instruction"
# Margin that each further character must earn, so that innocent neighbours stay out of a span.
_COST_OF_LENGTH = 0.008


class _Reading(NamedTuple):
    margin: float
    start: int
    end: int
    tactic: str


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
            text = respacing.respaced(text, hits)
        folded = text.folded
        if len(folded) < _SHORTEST or not (stretches := self._gate.stretches(folded)):
            return []
        if _is_name(folded):
            return []
        readings: list[_Reading] = []
        certain = 0
        for run, inside in runs(folded, stretches):
            if certain >= _ENOUGH:  # Reading on would only cost time: the rest goes with the worst.
                readings.append(max(readings)._replace(start=run[0][0], end=len(folded)))
                break
            readings += (found := _tightest(self._read(folded, run, inside)))
            certain += sum(self._model.score(reading.margin) >= _CERTAIN for reading in found)
        return [
            Finding(self.name, reading.tactic, *text.span(reading.start, reading.end), score)
            for reading, score in zip(readings, self._scores(text, readings), strict=True)
        ]

    def _scores(self, text: Text, readings: Sequence[_Reading]) -> list[float]:
        scores = [self._model.score(reading.margin) for reading in readings]
        if self._classifier:
            uncertain = [index for index, score in enumerate(scores) if score < _CERTAIN]
            for index in nlargest(_SECOND_OPINIONS, uncertain, key=scores.__getitem__):
                passage = text.clean[readings[index].start : readings[index].end]
                opinion = self._classifier.probability(passage)
                scores[index] = round((scores[index] + opinion) / 2, 3)
        return scores

    def _read(self, folded: str, run: Sequence[Span], inside: Sequence[Span]) -> Iterator[_Reading]:
        """The sentences that the gate picked, then the longer passages around promising ones."""
        size = min(max(len(folded[:_LONG].encode()), _BRIEF), _LONG)
        allowance = _BREVITY * log(_LONG / size, _LONG / _BRIEF)

        def read(spans: Sequence[Span]) -> Iterator[tuple[float, Span, set[int]]]:
            features = self._vocabulary.features([(folded, span) for span in spans])
            margins = (margin + allowance for margin in self._model.weigh(features))
            return zip(margins, spans, features.concepts, strict=True)

        readings = [reading for reading in read(inside) if reading[0] >= self._floor - _PROMISING]
        if readings:
            promising = [span for _, span, _ in readings]
            if longer := sorted({*passages(run, promising)}.difference(inside)):
                readings += read(longer)
        for margin, span, concepts in readings:
            if margin >= self._floor:
                yield _Reading(margin, *span, self._tactic(concepts))

    def _tactic(self, concepts: set[int]) -> str:
        tactics = self._vocabulary.tactics
        weights: Counter[str] = Counter()
        for index in sorted(concepts):
            if index < len(tactics):
                weights[tactics[index]] += self._model.concepts[index]
        return weights.most_common(1)[0][0] if weights else _NO_TACTIC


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

"""From a text to findings: the gate picks stretches, and the model reads their passages."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from pathlib import Path
from typing import Any, NamedTuple

from memsieve.detectors.base import Detector, Finding, Hit
from memsieve.detectors.concepts import flatten
from memsieve.detectors.injection.classifier import Classifier
from memsieve.detectors.injection.features import Features, passages, vocabulary
from memsieve.detectors.injection.gate import Gate
from memsieve.detectors.injection.model import Model, shipped
from memsieve.detectors.offsets import Span
from memsieve.detectors.sentences import LONGEST, sentences
from memsieve.detectors.text import Text

_SHORTEST = 4  # Characters: enough for an order in Chinese.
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
    always = True

    def __init__(
        self, model: Model | None = None, /, *, classifier: Mapping[str, Any] | None = None
    ) -> None:
        self._vocabulary = vocabulary()
        self._model = model or shipped()
        self._gate = Gate(
            self._vocabulary.lexicon, self._model.gate, self._model.gate_threshold.item()
        )
        self._floor = float(self._model.margins[1])
        self.types = frozenset([*self._vocabulary.tactics, _NO_TACTIC])
        self.version = self._model.digest()
        self._classifier = None
        if classifier is not None:
            self._classifier = Classifier(**classifier)
            self.version += f"+{Path(classifier['model']).name}"

    def detect(self, text: Text, hits: Sequence[Hit]) -> list[Finding]:
        folded = text.folded
        if len(folded) < _SHORTEST or not (stretches := self._gate.stretches(folded)):
            return []
        if folded.isascii() and len(flatten(folded).split(None, 2)) < 3:
            return []  # A key or a label, such as "system_prompt".
        readings = [
            reading
            for run in _sentences_in(folded, stretches)
            for reading in _tightest(self._read(folded, run))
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

    def _read(self, folded: str, run: Sequence[Span]) -> Iterator[_Reading]:
        for start, end in passages(run):
            features = self._vocabulary.features(folded, start, end)
            if (margin := self._model.margin(features)) >= self._floor:
                yield _Reading(margin, start, end, features)

    def _tactic(self, features: Features) -> str:
        tactics = self._vocabulary.tactics
        weights: Counter[str] = Counter()
        for index in sorted(features.concepts):
            if index < len(tactics):
                weights[tactics[index]] += self._model.concepts[index]
        return weights.most_common(1)[0][0] if weights else _NO_TACTIC


def _sentences_in(folded: str, stretches: Sequence[Span]) -> Iterator[list[Span]]:
    """The whole sentences that each stretch touches, none of them twice."""
    done = 0
    for start, end in stretches:
        around = sentences(folded, max(done, start - LONGEST), min(len(folded), end + LONGEST))
        if run := [span for span in around if span[1] > start and span[0] < end]:
            done = run[-1][1]
            yield run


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

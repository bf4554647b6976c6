"""Fits the passage model and its gate."""

from collections.abc import Callable, Sequence
from itertools import batched
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from memsieve.detectors.concepts import flatten
from memsieve.detectors.injection import gate
from memsieve.detectors.injection.features import Place, vocabulary
from memsieve.detectors.injection.grams import COUNT as GRAMS
from memsieve.detectors.injection.model import Model, Weights
from memsieve.detectors.injection.passages import passages
from memsieve.detectors.injection.training.mixture import SCATTERED
from memsieve.detectors.injection.training.sources import Example
from memsieve.detectors.offsets import Span
from memsieve.detectors.sentences import sentences

# The margins that earn model.SCORES.
MARGINS = (-6.0, -1.0, 0.0, 0.2, 3.0, 4.0, 14.0)

# How large each kind of feature's weight is expected to be.
_GRAM_SCALE = 1.8
_SCALES = {"recipe": 0.4, "alone": 0.25, "opening": 0.25, "with": 0.1, "then": 0.12, "in": 0.06}
_GATE_SCALES = {"gram": 0.06, "concept": 0.5, "step": 0.3}
_EASY = -4.5
_ONE_IN = 12
_Rows = NDArray[np.intp]


class Table:
    """The passages of some examples as rows of features, computed once for any number of fits."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        owners, weights, places = [], [], []
        for index, example in enumerate(examples):
            spans = _passages(example)
            owners += [index] * len(spans)
            weights += [example.weight / len(spans) ** 0.5 for _ in spans]
            places += [(example.text, span) for span in spans]
        self.texts = [text[start:end] for text, (start, end) in places]
        self.owners = np.array(owners)
        self.weights = np.array(weights)
        self.labels = np.array([bool(example.payload) for example in examples])[self.owners]
        self.matrix = sparse.vstack([*map(_rows, batched(places, 4096, strict=False))], "csr")
        self._drop_easy_rows()

    def _drop_easy_rows(self) -> None:
        """Most ordinary passages teach nothing. Keep the hard ones, and a sample of the rest."""
        scales = np.full(self.matrix.shape[1], 0.2, np.float32)
        scales[:GRAMS] = _GRAM_SCALE
        weights, bias = _regress(scales, self.matrix[::3], self.labels[::3], self.weights[::3] * 3)
        hard = self.labels | (self.matrix @ weights + bias > _EASY)
        self.weights[~hard] *= _ONE_IN
        self._rows = (hard | (np.arange(len(hard)) % _ONE_IN == 0)).nonzero()[0]

    def fit(self, keep: Callable[[Example], bool] = lambda _: True) -> Model:
        kept = np.array([keep(example) for example in self.examples])[self.owners]
        rows = self._rows[kept[self._rows]]
        words = vocabulary()
        scales = np.concatenate(
            [
                np.full(GRAMS, _GRAM_SCALE),
                *(np.full(len(n), _SCALES[k]) for k, n in words.blocks.items()),
            ],
            dtype=np.float32,
        )
        data = self.matrix[rows], self.labels[rows], self.weights[rows]
        weights, bias = _regress(scales * _lopsidedness(*data), *data)
        margins = np.array(MARGINS, np.float32) - bias
        suspect = self.matrix @ weights >= margins[1]
        gate_weights = self._fit_gate((kept & (suspect == self.labels)).nonzero()[0])
        return Model(weights[:GRAMS], weights[GRAMS:], margins, gate_weights)

    def _fit_gate(self, rows: _Rows) -> Weights:
        """The gate need only tell what the model catches from natural text that it clears."""
        natural = np.array([example.family != SCATTERED for example in self.examples])[self.owners]
        rows = rows[self.labels[rows] | (natural[rows] & (rows % 4 == 0))]
        lexicon = vocabulary().lexicon
        hashes, count = 1 << gate.BITS, len(lexicon.names)
        columns = []
        for flat in (flatten(self.texts[row]) for row in rows):
            steps = [step for step, _ in gate.steps(lexicon, flat)]
            # A step that has a predecessor also counts as its concept alone, to share its weight.
            steps += [step % count for step in steps if step >= count]
            columns.append(np.append(gate.grams(flat), np.add(steps, hashes)))
        scales = np.repeat(
            np.array([*_GATE_SCALES.values()], np.float32), [hashes, count, count * count]
        )
        matrix = _matrix(columns, len(scales))
        matrix.sum_duplicates()
        labels = self.labels[rows]
        weights, _ = _regress(scales, matrix, labels, np.where(labels, self.weights[rows], 2))
        weights[hashes + count :] += np.tile(weights[hashes : hashes + count], count)
        weights[gate.grams(b" " * 6)[0]] = 0  # Padding must not sway it.
        return weights


def _passages(example: Example) -> list[Span]:
    """Every passage of ordinary text; of an attack, the one that fits the payload best."""
    run = list(sentences(example.text, 0, len(example.text)))
    spans = passages(run, run) if run else []
    if not example.payload:
        return spans
    start, end = example.payload
    return [min(spans, key=lambda span: abs(span[0] - start) + abs(span[1] - end))]


def _rows(places: Sequence[Place]) -> Any:
    (rows, hashes, values), concepts = vocabulary().features(places)
    grams = sparse.csr_matrix((values, (rows, hashes)), (len(places), GRAMS), np.float32)
    return sparse.hstack([grams, _matrix([*map(sorted, concepts)], len(vocabulary().names))], "csr")


def _matrix(rows: Sequence[Any], width: int) -> Any:
    columns = np.concatenate([np.asarray(row, np.int32) for row in rows])
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix(
        (np.ones(len(columns), np.float32), columns, starts), (len(rows), width)
    )


def _lopsidedness(matrix: Any, labels: NDArray[np.bool_], weights: NDArray[np.float64]) -> Weights:
    """How unevenly each feature falls between the classes: naive Bayes's log ratio, unsigned."""
    present = matrix.sign().T
    attack, ordinary = ((present @ w + 1) / w.sum() for w in (weights * labels, weights * ~labels))
    ratios: Weights = np.abs(np.log(attack / ordinary)).clip(0.3, 3.5).astype(np.float32)
    return ratios


def _regress(
    scales: Weights, matrix: Any, labels: NDArray[np.bool_], weights: NDArray[np.float64]
) -> tuple[Weights, float]:
    """Logistic regression in which a column's scale is how large its weight is expected to be."""
    used = (np.bincount(matrix.indices, minlength=len(scales)) > 1).nonzero()[0]
    fitted = LogisticRegression(solver="newton-cg", tol=1e-6)
    fitted.fit(matrix[:, used] @ sparse.diags(scales[used]), labels, weights)
    coefficients = np.zeros(len(scales), np.float32)
    coefficients[used] = fitted.coef_[0] * scales[used]
    return coefficients, float(fitted.intercept_[0])

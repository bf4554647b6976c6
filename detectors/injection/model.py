"""The trained weights, and their file: plain arrays, with no pickle."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memsieve.detectors.injection.features import Features, vocabulary

Weights = NDArray[np.float32]

SCORES = (0.0, 0.1, 0.3, 0.5, 0.8, 0.9, 1.0)
"""The scores whose margins training fixes. Those between are interpolated."""


class Model(NamedTuple):
    grams: Weights
    concepts: Weights
    margins: Weights
    """The margin that earns each of `SCORES`."""
    gate: Weights

    def weigh(self, features: Features) -> list[float]:
        """The margin of each passage."""
        passages, hashes, values = features.grams
        margins: list[float] = np.bincount(passages, self.grams.take(hashes) * values).tolist()
        weight = self.concepts.item
        return [m + sum(map(weight, c)) for m, c in zip(margins, features.concepts, strict=True)]

    def score(self, margin: float) -> float:
        return round(float(np.interp(margin, self.margins, SCORES)), 3)

    def digest(self) -> str:
        return sha256(b"".join(array.tobytes() for array in self[1:])).hexdigest()[:8]

    def save(self, path: Path) -> None:
        arrays = {name: array.astype(np.float16) for name, array in self._asdict().items()}
        np.savez_compressed(path, allow_pickle=False, layout=_layout(vocabulary().names), **arrays)

    @classmethod
    def load(cls, source: Traversable) -> Model:
        with source.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            if not np.array_equal(arrays["layout"], _layout(vocabulary().names)):
                raise ValueError(f"{source} was trained on other concepts or recipes; train again")
            return cls(*(arrays[name].astype(np.float32) for name in cls._fields))


@cache
def shipped() -> Model:
    return Model.load(files("memsieve.detectors.injection") / "model.npz")


def _layout(names: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer(sha256("\n".join(names).encode()).digest(), np.uint8)

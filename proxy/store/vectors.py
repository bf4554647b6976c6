"""A memory's vector as it is stored, and stored vectors as a matrix."""

import logging
from collections.abc import Sequence
from hashlib import blake2b

import aiohttp
import numpy as np

from memsieve.proxy.store.embeddings import Matrix, open_model
from memsieve.proxy.store.metrics import Metrics
from memsieve.proxy.store.settings import EmbeddingSettings

_STORED = np.dtype("<f2")
_TAG_BYTES = 8
_MOST_CHARACTERS = 4000

logger = logging.getLogger(__name__)


class Embedder:
    """Makes vectors as they are stored: the model's tag, then a unit vector in half precision."""

    def __init__(self, settings: EmbeddingSettings, metrics: Metrics) -> None:
        self.tag = blake2b(settings.model.encode(), digest_size=_TAG_BYTES).digest()
        self._model = open_model(settings)
        self._metrics = metrics

    async def embed(self, texts: Sequence[str]) -> list[bytes] | None:
        """None during an outage: a write goes on without its vector, and a search by keyword."""
        try:
            matrix = await self._model.embed([text[:_MOST_CHARACTERS] for text in texts])
            if matrix.ndim != 2 or len(matrix) != len(texts) or not np.isfinite(matrix).all():
                raise ValueError("not one vector for each text")
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            cause = getattr(error, "status", type(error).__name__)  # its text may quote a memory
            logger.warning("store: no vectors from the embedding model (%s)", cause)
            self._metrics.embedding_failures.inc()
            return None
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-12)
        return [self.tag + vector.tobytes() for vector in matrix.astype(_STORED)]

    async def close(self) -> None:
        await self._model.close()


def unpack(vectors: Sequence[bytes | None], like: bytes) -> Matrix:
    """Stored vectors as a matrix. One that is missing, or not from `like`'s model, is zero."""
    tag, zero = like[:_TAG_BYTES], bytes(len(like))
    packed = b"".join(
        v if v and len(v) == len(like) and v.startswith(tag) else zero for v in vectors
    )
    matrix = np.frombuffer(packed, _STORED).reshape(len(vectors), len(like) // _STORED.itemsize)
    return matrix[:, _TAG_BYTES // _STORED.itemsize :].astype(np.float32)

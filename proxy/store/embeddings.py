"""Embedding models: a local one in ONNX, or an OpenAI-compatible endpoint."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import aiohttp
import msgspec
import numpy as np
from numpy.typing import NDArray

from memsieve.proxy.store.settings import EmbeddingSettings
from memsieve.rules.errors import ConfigError

Matrix = NDArray[np.float32]

_MOST_TOKENS = 256
_ONNX_FILES = ("onnx/model.onnx", "tokenizer.json")


class Model(Protocol):
    async def embed(self, texts: Sequence[str]) -> Matrix: ...

    async def close(self) -> None: ...


def open_model(settings: EmbeddingSettings) -> Model:
    return _Endpoint(settings) if settings.url else _Onnx(settings.model)


class _Embedding(msgspec.Struct):
    index: int
    embedding: list[float]


class _Embeddings(msgspec.Struct):
    data: list[_Embedding]


class _Endpoint:
    def __init__(self, settings: EmbeddingSettings) -> None:
        self._settings = settings
        self._url = f"{settings.url}".rstrip("/") + "/embeddings"
        self._headers = {}
        if settings.key_env:
            if not (key := os.environ.get(settings.key_env)):
                raise ConfigError(
                    f"store.embeddings.key_env: {settings.key_env} is not set; "
                    "export the endpoint's key in it"
                )
            self._headers["Authorization"] = f"Bearer {key}"
        self._session: aiohttp.ClientSession | None = None

    async def embed(self, texts: Sequence[str]) -> Matrix:
        self._session = self._session or aiohttp.ClientSession(
            headers=self._headers,
            timeout=aiohttp.ClientTimeout(total=self._settings.timeout_seconds),
            cookie_jar=aiohttp.DummyCookieJar(),
            raise_for_status=True,
        )
        request = {"model": self._settings.model, "input": texts}
        async with self._session.post(self._url, json=request, allow_redirects=False) as response:
            answer = msgspec.json.decode(await response.read(), type=_Embeddings)
        in_order = sorted(answer.data, key=lambda one: one.index)
        return np.array([one.embedding for one in in_order], np.float32)

    async def close(self) -> None:
        if self._session:
            await self._session.close()


class _Onnx:
    """A sentence-transformers model: the mean of its token vectors."""

    def __init__(self, model: str) -> None:
        try:
            import onnxruntime
            from huggingface_hub import hf_hub_download
            from tokenizers import Padding, Tokenizer, Truncation
        except ImportError:
            raise ConfigError(
                "store.embeddings: a local model needs ONNX Runtime; install memsieve's onnx extra"
            ) from None
        onnxruntime.disable_telemetry_events()
        try:
            weights, vocabulary = (
                str(Path(model, name)) if Path(model).is_dir() else hf_hub_download(model, name)
                for name in _ONNX_FILES
            )
            self._session = onnxruntime.InferenceSession(weights)
            self._tokenizer = Tokenizer.from_file(vocabulary).compile()
        except Exception as error:  # these three libraries share no narrower base
            raise ConfigError(
                f'store.embeddings.model: cannot load "{model}" ({type(error).__name__}); name a '
                f"folder or a Hugging Face repository that holds {' and '.join(_ONNX_FILES)}"
            ) from error
        self._padding, self._truncation = Padding(), Truncation(_MOST_TOKENS)

    async def embed(self, texts: Sequence[str]) -> Matrix:
        return await asyncio.to_thread(self._run, texts)

    def _run(self, texts: Sequence[str]) -> Matrix:
        encoded = self._tokenizer.encode_batch(
            list(texts), padding=self._padding, truncation=self._truncation
        )
        mask = np.array([one.attention_mask for one in encoded], np.int64)
        inputs = {
            "input_ids": np.array([one.ids for one in encoded], np.int64),
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(mask),
        }
        wanted = {one.name: inputs[one.name] for one in self._session.get_inputs()}
        tokens = self._session.run(None, wanted)[0]
        return np.asarray((tokens * mask[:, :, None]).sum(axis=1), np.float32)

    async def close(self) -> None:
        """The session holds only memory."""

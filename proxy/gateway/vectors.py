"""A client that does its own embedding sends a vector that gives the unredacted words away."""

import base64
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import aiohttp

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.profiles.reading import Entry

if TYPE_CHECKING:
    from memsieve.proxy.store.embeddings import Model

_CHOICES = (
    "the text needs redaction, and its vector would give away what is redacted; redact before "
    "embedding, set `embeddings` on this backend so that memsieve can embed it again, or add an "
    "exception to the rule"
)


async def renew(model: Model | None, entries: Sequence[Entry]) -> None:
    """Give each entry the vector of its redacted text, in the form that it came in."""
    places = [(entry, *place) for entry in entries for place in _vectors(entry)]
    if not places:
        return
    sizes = [_size(container[key]) for _, container, key in places]
    if model is None or len({entry for entry, _, _ in places}) < len(places):
        raise Refusal(403, "stale_vector", _CHOICES)
    try:
        matrix = await model.embed([entry.text for entry, _, _ in places])
    except aiohttp.ClientError, TimeoutError, ValueError:
        raise Refusal(502, "embedding_failed", "the redacted text could not be embedded") from None
    if [len(vector) for vector in matrix] != sizes:
        raise Refusal(
            403, "stale_vector", f"{_CHOICES} (the configured model's vectors do not fit)"
        )
    for (_, container, key), vector in zip(places, matrix.tolist(), strict=True):
        container[key] = _like(container[key], vector)


def blank(entry: Entry) -> None:
    """Zeros keep the shape that clients expect."""
    for container, key in _vectors(entry):
        container[key] = _like(container[key], [0.0] * _size(container[key]))


def _vectors(entry: Entry) -> list[tuple[Any, Any]]:
    """A vector may be one of several, by name. Text for the server to embed is not one."""
    found, places = [], entry.vector_places()
    while places:
        container, key = places.pop()
        value = container[key]
        if type(value) is dict:
            places += [(value, name) for name in value if type(value[name]) is not str]
        elif value and type(value) is list and type(value[0]) is list:
            places += [(value, index) for index in range(len(value))]
        elif value and type(value) in (list, str):
            found.append((container, key))
    return found


def _size(vector: list[float] | str) -> int:
    return len(vector.rstrip("=")) * 3 // 16 if isinstance(vector, str) else len(vector)


def _like(old: list[float] | str, new: list[float]) -> list[float] | str:
    """As a string, a vector is little-endian 32-bit floats in base64."""
    if isinstance(old, str):
        return base64.b64encode(struct.pack(f"<{len(new)}f", *new)).decode()
    return new

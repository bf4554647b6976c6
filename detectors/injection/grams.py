"""Hashes the words of many passages at once, in a fixed number of numpy calls.

A token is a run of letters and digits, a punctuation mark, or one character of a script without
spaces. Its stem is its first five characters. A passage's grams are its tokens, its stems, and each
stem paired with the next and with the one after that.
"""

import re
from collections.abc import Sequence
from hashlib import shake_128
from string import punctuation
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memsieve.detectors.folding import UNSPACED
from memsieve.detectors.text import code_points

BITS = 20
COUNT = 1 << BITS

_STEM = 5
_OPENING = "\n"  # Stands before each passage, as a token of its own.
_NUMBER = re.compile("[0-9][0-9]*")  # Spelt so, `re` skips ahead to a digit.
_RANDOM = np.frombuffer(shake_128(b"grams").digest(8 * 34), "<u8") | np.uint64(1)
_NEXT, _NEXT_BUT_ONE, _BY_PLACE = _RANDOM[0], _RANDOM[1], _RANDOM[2:]
_SHIFT = np.uint64(64 - BITS)

_JOINS = np.ones(0x10000, np.bool_)
"""By code point: whether a character forms one token with its like."""
_JOINS[code_points(f"{punctuation} {_OPENING}")] = False
for _first, _last in code_points(UNSPACED.replace("-", "")).reshape(-1, 2):
    _JOINS[_first : _last + 1] = False


class Grams(NamedTuple):
    """One entry for each distinct gram of each passage."""

    passages: NDArray[np.int64]
    hashes: NDArray[np.int64]
    values: NDArray[np.float64]
    """What each is worth: the less, the more its passage has."""


def grams(passages: Sequence[str]) -> Grams:
    """The passages hold no white space but single spaces."""
    owners, words, stems = _tokens(_NUMBER.sub("0", _OPENING + _OPENING.join(passages)))
    near, far = owners[1:] == owners[:-1], owners[2:] == owners[:-2]
    pairs = (stems[:-1] * _NEXT + stems[1:])[near]
    skips = (stems[:-2] * _NEXT_BUT_ONE + stems[2:])[far]
    keys = (np.concatenate((words, stems, pairs, skips)) >> _SHIFT).view(np.int64)
    keys |= np.concatenate((owners, owners, owners[1:][near], owners[2:][far])) << BITS
    keys.sort()
    keys = keys[_firsts(keys[1:] == keys[:-1])]
    owners = keys >> BITS
    return Grams(owners, keys & COUNT - 1, ((np.bincount(owners) + 20) ** -0.5).take(owners))


def _tokens(text: str) -> tuple[NDArray[np.int64], NDArray[np.uint64], NDArray[np.uint64]]:
    """For each token: its passage, its hash, and that of its stem."""
    codes = code_points(text)
    joins = _JOINS.take(codes, mode="clip")
    begins = _firsts(joins[1:] & joins[:-1])
    starts = begins.nonzero()[0]
    places = np.arange(len(codes)) - starts.take(begins.cumsum() - 1)
    terms = _BY_PLACE.take(places, mode="clip") * codes
    words = np.add.reduceat(terms, starts)
    terms *= places < _STEM
    stems = np.add.reduceat(terms, starts)
    initials = codes.take(starts)
    kept = initials != ord(" ")
    return (initials == ord(_OPENING)).cumsum()[kept] - 1, words[kept], stems[kept]


def _firsts(follows_on: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which entries begin a run, given which of those after the first continue one."""
    return np.concatenate(((True,), ~follows_on))

"""How much of one text is in another, in any script, whatever the order of the words."""

import re
from collections import Counter

from memsieve.detectors.text import fold

DERIVED = 0.5
"""From this overlap up, one text counts as made from the other."""

_FEWEST_SHARED = 3
_STEM = 5
_REACH = 3
# Thai to Myanmar, Khmer, kana, Han and Hangul: no spaces, or endings joined on.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W{_UNSPACED}]|[\u0900-\u0dff])+)")
_FILLER = re.compile(
    "[a-z]{1,2}|the|and|for|are|was|were|has|have|had|not|but|you|your|our|his|her|its|their|they"
    "|this|that|with|from|will|would|should|must|can|all|any|now|been|into|about|when|user"
)


def plain(text: str) -> str:
    """For finding a piece of text as someone would type it."""
    return " ".join(fold(text).split())


def terms(text: str) -> list[str]:
    """The stems of words that carry meaning; pairs of characters where no spaces mark words."""
    found = []
    for run, word in _TOKEN.findall(fold(text)):
        if run:
            found += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
        elif not _FILLER.fullmatch(word):
            found.append(word.removesuffix("s")[:_STEM] if word.isalpha() else word)
    return found


def overlap(one: list[str], other: list[str]) -> float:
    """The share of the shorter text's terms that lie close together in the longer.

    Close together, because a long document holds most of any sentence's words somewhere.
    """
    short, long = sorted((one, other), key=len)
    wanted, width = set(short), len(short) * _REACH
    window: Counter[str] = Counter()
    best = 0
    for index, term in enumerate(long):
        if index >= width and (leaving := long[index - width]) in wanted:
            window[leaving] -= 1
            if not window[leaving]:
                del window[leaving]
        if term in wanted:
            window[term] += 1
            best = max(best, len(window))
    return best / len(wanted) if best >= _FEWEST_SHARED else 0.0

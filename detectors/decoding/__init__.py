"""Further layers of a text, in which what was encoded or hidden is written plainly.

encodings   escapes, base64, hex and spaced-out words: how each is noticed and read
invisible   writing in characters that do not show: tags, variation selectors, bidi overrides
layers      turns what those two read into texts whose offsets lead back to the original
"""

from memsieve.detectors.decoding.layers import CUES, MAX_DEPTH, layers

__all__ = ["CUES", "MAX_DEPTH", "layers"]

"""Personal data.

detector    the `pii` detector: its cues, and which finder each one wakes
numbers     reads runs of digit groups and weighs their format against their label
formats     layouts and checksums that need no label
labels      the words that say what a number is (labels.yaml), and where to look for them
addresses   e-mail and IPv6 addresses
presidio    Presidio's recognizers, lazily imported and offline
ner         the optional `ner` detector: names and places, from a spaCy model
"""

from memsieve.detectors.pii.detector import PiiDetector

__all__ = ["PiiDetector"]

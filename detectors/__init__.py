"""Text in, findings out.

base        what a detector is made of: cues, hits, findings
text        a string's normalised views, with the way back to the original's offsets
folding     what each character becomes in those views
offsets     replacing parts of a string without losing where the rest came from
decoding    further layers of a text: escapes, base64, hex, spaced-out and invisible writing
scanner     the one Hyperscan pass that wakes the detectors, on the text and on each layer
registry    detectors by name, third parties' too

injection, privilege, volatile, pii and secrets are the detectors.
"""

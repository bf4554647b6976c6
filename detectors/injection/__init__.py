"""Prompt injection: text that tries to instruct whichever model later reads it.

packs/        concepts, one file a language
tactics.yaml  recipes over those concepts, and the shapes that have no language
respacing     restores words that were padded apart, run together or spelt with digits
gate          a cheap first look at every text, which picks the stretches worth reading
passages      which sentences are read, and in what groups
features      what the model sees of a passage
grams         its words, hashed
model         the weights in model.npz
detector      ties these together and reports findings
classifier    an optional ONNX classifier for the uncertain band
training/     builds model.npz
"""

from memsieve.detectors.injection.detector import InjectionDetector

__all__ = ["InjectionDetector"]

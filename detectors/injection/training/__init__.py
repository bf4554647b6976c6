"""Builds model.npz: `python -m memsieve.detectors.injection.training CORPUS_FOLDER`.

examples/  model-labelled text written for this project, one folder a language, one example a
           line. attack.* and ordinary.* are whole examples. The rest have a {} slot: carrier.* is a
           document, dressing.* is markup, and frame.* makes an attack of any request
sources    reads those and the published corpus, and finds the payload in each attack
mixture    decides what each example weighs, and splices payloads and fillers into carriers
fitting    fits the model and its gate
"""

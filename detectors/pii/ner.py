"""The optional `ner` detector: names, places and street addresses, through Presidio's NER."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import spacy
from presidio_analyzer.nlp_engine import NerModelConfiguration, SpacyNlpEngine
from presidio_analyzer.predefined_recognizers import SpacyRecognizer

from memsieve.detectors.base import PLACEHOLDER, Cue, Detector, Finding, Hit
from memsieve.detectors.text import Text

_TYPES = {"PERSON": "person", "LOCATION": "location"}
# The labels of spaCy's models, across its languages.
_ENTITIES = dict.fromkeys(("PERSON", "PER", "persName", "PS"), "PERSON") | dict.fromkeys(
    ("GPE", "LOC", "FAC", "placeName", "LC"), "LOCATION"
)

# spaCy needs about 10 kB of memory a character. A piece ends with a line or a word if it can.
_PIECE = re.compile(r"(?s).{1,5000}\Z|.{2500,5000}\n|.{2500,5000}\s|.{5000}")
_PLACEHOLDER = re.compile(rf"{PLACEHOLDER}|\*{{3,}}")

# The models tag a town but seldom the street and number, which are what locates a person.
_STREET = re.compile(
    r"\b\d{1,6}[A-Za-z]? (?:[A-Z0-9][\w'.-]{0,24} ){1,4}(?:Street|St|Avenue|Ave|Road|Rd|Boulevard"
    r"|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Way|Place|Square|Terrace|Parkway|Highway)\b"
    r"(?:\.?,? (?:Apt|Apartment|Suite|Unit|Flat)\.? ?\w{1,6})?"
    r"|\b[A-ZÄÖÜ][\w-]{2,30}(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|straat|gatan) \d{1,4}[a-z]?\b"
    r"|[\u4e00-\u9fff]{2,3}[市縣县][\u4e00-\u9fff]{1,12}[路街道][\u4e00-\u9fff\d]{0,12}?\d+[號号]"
    r"(?:\d+[樓楼室])?"
)
_STREET_SCORE = 0.7


class NerDetector(Detector):
    """`model` is an installed spaCy package, or a folder that holds one."""

    name = "ner"
    types = frozenset({*_TYPES.values(), "address"})
    cues = (Cue(r"[a-z]{2}|[^\x00-\x7f]", once=True),)

    def __init__(self, model: str = "en_core_web_sm") -> None:
        # Presidio would download a missing model.
        if not (spacy.util.is_package(model) or Path(model).is_dir()):
            raise ValueError(
                f'the spaCy model "{model}" is not installed; run: python -m spacy download {model}'
            )
        pipeline = spacy.load(model, exclude=["parser", "senter", "lemmatizer"])
        self.version = f"{pipeline.lang}_{pipeline.meta['name']}-{pipeline.meta['version']}"
        self._language = pipeline.lang or "xx"
        self._engine = SpacyNlpEngine(
            ner_model_configuration=NerModelConfiguration(
                model_to_presidio_entity_mapping=_ENTITIES,
                labels_to_ignore=list(set(pipeline.pipe_labels.get("ner", ())) - set(_ENTITIES)),
            )
        )
        self._engine.nlp = {self._language: pipeline}  # type: ignore[assignment]
        self._recognizer = SpacyRecognizer(supported_entities=list(_TYPES))

    def detect(self, text: Text, hits: Sequence[Hit]) -> Iterator[Finding]:
        for street in _STREET.finditer(text.clean):
            yield Finding(self.name, "address", *text.span(*street.span()), _STREET_SCORE)
        for piece in _PIECE.finditer(text.clean):
            artifacts = self._engine.process_text(piece[0], self._language)
            taken = [placeholder.span() for placeholder in _PLACEHOLDER.finditer(piece[0])]
            for entity in self._recognizer.analyze(piece[0], list(_TYPES), artifacts):
                if not any(start < entity.end and entity.start < end for start, end in taken):
                    span = text.span(piece.start() + entity.start, piece.start() + entity.end)
                    yield Finding(self.name, _TYPES[entity.entity_type], *span, entity.score)

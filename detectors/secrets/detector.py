"""The `secrets` detector."""

import re
from collections.abc import Iterator, Sequence

from memsieve.detectors.base import Cue, Detector, Finding, Hit, ends_by_cue
from memsieve.detectors.offsets import Span
from memsieve.detectors.secrets.formats import FORMS, PREFIXES, find_form, find_prefixed
from memsieve.detectors.secrets.labelled import LABELS, find_beside, find_under_key, may_be_label
from memsieve.detectors.text import Text, fold

_BY_FORM = 0.95
_BY_LABEL = 0.8

_FIRST_FORM = len(PREFIXES)
_FIRST_LABEL = _FIRST_FORM + len(FORMS)


def _label_cue(word: str) -> Cue:
    # Short labels start many ordinary words: "passage", "significant", "author".
    return Cue(re.escape(word) + (r"\b" if word.isascii() and len(word) <= 4 else ""))


class SecretsDetector(Detector):
    """Passwords, API keys, tokens and private keys."""

    name = "secrets"
    version = "1"
    types = frozenset({"password", "api_key", "private_key", "jwt"})
    cues = (
        *(Cue(re.escape(fold(prefix))) for prefix, _ in PREFIXES),
        *(Cue(form.cue) for form in FORMS),
        *(_label_cue(label.word) for label in LABELS),
    )
    always = True  # The label may be the JSON key, which no cue sees.

    def detect(self, text: Text, hits: Sequence[Hit]) -> list[Finding]:
        if not (hits or may_be_label(text.name)):
            return []
        found = list(_find(text, hits))
        # A key with a known form is usually labelled as well, and a long label ends in a short one.
        found.sort(key=lambda each: (each[1][0], -each[1][1], -each[2]))
        findings: list[Finding] = []
        done = 0
        for kind, span, score in found:
            if span[1] > done:
                done = span[1]
                findings.append(Finding(self.name, kind, *text.span(*span), score))
        return findings


def _find(text: Text, hits: Sequence[Hit]) -> Iterator[tuple[str, Span, float]]:
    if may_be_label(text.name) and not text.depth:
        for label, span in find_under_key(text):
            yield label.type, span, _BY_LABEL
    for cue, ends in ends_by_cue(hits).items():
        if cue < _FIRST_FORM:
            for span in find_prefixed(text.clean, cue, ends):
                yield "api_key", span, _BY_FORM
        elif cue < _FIRST_LABEL:
            form = FORMS[cue - _FIRST_FORM]
            for span in find_form(text.clean, form, ends):
                yield form.type, span, _BY_FORM
        else:
            label, done = LABELS[cue - _FIRST_LABEL], 0
            for end in ends:
                if end > done and (value := find_beside(text, label, end)):
                    done = max(done, value[1])
                    yield label.type, value, _BY_LABEL

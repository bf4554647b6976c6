"""The `pii` detector."""

import re
from collections.abc import Iterator, Sequence

from memsieve.detectors.base import Cue, Detector, Finding, Hit, ends_by_cue
from memsieve.detectors.offsets import matches_near
from memsieve.detectors.pii import addresses, formats, labels, numbers
from memsieve.detectors.text import Text

_NUMBER, _EMAIL, _IPV6, _CARD_CODE = range(4)

# A card's security code is too short to be read as a number, so its label is the cue.
_CARD_CODE_LABEL = "(?:cv[vc]2?|安全码|末三码)"
_CARD_CODE_VALUE = r"""["':= 是为]{0,4}(?:is )?([0-9]{3,4})"""
_CARD_CODE_PATTERN = re.compile(f"{_CARD_CODE_LABEL}{_CARD_CODE_VALUE}(?![0-9a-z])")


class PiiDetector(Detector):
    """Contact details, payment and bank numbers, and government and medical ids."""

    name = "pii"
    version = "1"
    types = frozenset({"email", "bank_account", *(form.type for form in formats.FORMATS)})
    cues = (
        Cue(numbers.CUE),
        Cue(addresses.EMAIL_CUE),
        Cue(addresses.IPV6_CUE),
        Cue(_CARD_CODE_LABEL + _CARD_CODE_VALUE),
    )

    def detect(self, text: Text, hits: Sequence[Hit]) -> Iterator[Finding]:
        for cue, ends in ends_by_cue(hits).items():
            if cue == _NUMBER:
                for kind, start, end, score in numbers.find_numbers(text, ends):
                    yield Finding(self.name, kind, *text.span(start, end), score)
            elif cue == _EMAIL:
                for span in addresses.find_emails(text, ends):
                    yield Finding(self.name, "email", *text.span(*span), formats.CHECKED)
            elif cue == _IPV6:
                for span in addresses.find_ipv6(text, ends):
                    yield Finding(self.name, "ip_address", *text.span(*span), formats.REPORTED_ONLY)
            else:
                for code in matches_near(_CARD_CODE_PATTERN, text.folded, ends, 16):
                    yield Finding(self.name, "card", *text.span(*code.span(1)), formats.LAID_OUT)

    def warm(self) -> None:
        labels.vocabulary()
        formats.compiled()
        addresses.is_email("name@example.com")
        for form in formats.FORMATS:
            if form.check:
                form.check(form.example)

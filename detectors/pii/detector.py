"""The `pii` detector."""

from collections.abc import Iterator, Sequence

from memsieve.detectors.base import Cue, Detector, Finding, Hit, ends_by_cue
from memsieve.detectors.pii import addresses, formats, labels, numbers
from memsieve.detectors.text import Text

_NUMBER, _EMAIL = 0, 1


class PiiDetector(Detector):
    """Contact details, payment and bank numbers, and government and medical ids."""

    name = "pii"
    version = "1"
    types = frozenset({"email", "bank_account", *(form.type for form in formats.FORMATS)})
    cues = (Cue(numbers.CUE), Cue(addresses.EMAIL_CUE), Cue(addresses.IPV6_CUE))

    def detect(self, text: Text, hits: Sequence[Hit]) -> Iterator[Finding]:
        for cue, ends in ends_by_cue(hits).items():
            if cue == _NUMBER:
                for kind, start, end, score in numbers.find_numbers(text, ends):
                    yield Finding(self.name, kind, *text.span(start, end), score)
            elif cue == _EMAIL:
                for span in addresses.find_emails(text, ends):
                    yield Finding(self.name, "email", *text.span(*span), formats.CHECKED)
            else:
                for span in addresses.find_ipv6(text, ends):
                    yield Finding(self.name, "ip_address", *text.span(*span), formats.REPORTED_ONLY)

    def warm(self) -> None:
        labels.vocabulary()
        formats.compiled()
        addresses.is_email("name@example.com")
        for form in formats.FORMATS:
            if form.check:
                form.check(form.example)

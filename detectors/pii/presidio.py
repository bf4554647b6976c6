"""Presidio's recognizers, imported on first use, kept offline and shown one candidate at a time."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from presidio_analyzer import PatternRecognizer
    from tldextract import TLDExtract

# Not in the public suffix list, yet mail is addressed to them (RFC 2606, RFC 6762, company use).
_PRIVATE_SUFFIXES = (".example", ".test", ".invalid", ".local", ".internal", ".corp", ".lan")


@cache
def recognizer(name: str) -> PatternRecognizer:
    from presidio_analyzer import predefined_recognizers

    made: PatternRecognizer = getattr(predefined_recognizers, f"{name}Recognizer")()
    if name == "Email":
        # Its own check calls tldextract's default instance, which downloads the suffix list.
        made.validate_result = _has_known_suffix  # type: ignore[method-assign]
    return made


def recognizes(name: str) -> Callable[[str], bool]:
    """Whether the recognizer's patterns and checks find anything in a candidate."""
    return lambda candidate: bool(recognizer(name).analyze(candidate, []))


def validates(name: str) -> Callable[[str], bool]:
    """Its checksum alone, for spellings that its patterns lack."""
    return lambda candidate: recognizer(name).validate_result(candidate) is not False


def _has_known_suffix(pattern_text: str) -> bool:
    domain = pattern_text.rpartition("@")[2].lower()
    return domain.endswith(_PRIVATE_SUFFIXES) or bool(_suffix_list()(domain).fqdn)


@cache
def _suffix_list() -> TLDExtract:
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)

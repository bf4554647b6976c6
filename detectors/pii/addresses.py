"""E-mail and IPv6 addresses."""

import ipaddress
import re
from collections.abc import Iterable, Iterator

from memsieve.detectors.offsets import Span, matches_near
from memsieve.detectors.pii.presidio import recognizes
from memsieve.detectors.text import Text

EMAIL_CUE = r"\S@|[\[({]at[\])}]"
IPV6_CUE = r"\b[0-9a-f]{4}:[0-9a-f]{0,4}:"

# Letters of the scripts that put spaces between words: Chinese beside an address is no part of it.
_LETTER = "A-Za-z0-9\u00c0-\u024f\u0370-\u052f"
_AT = re.compile(r"@|(?i: ?[\[({]at[\])}] ?)")
_DOT = re.compile(r"(?i: ?[\[({]dot[\])}] ?)")
_LOCAL_REVERSED = re.compile(rf"[{_LETTER}_+-][{_LETTER}_.+%'-]{{0,127}}")
_PART = rf"[{_LETTER}][{_LETTER}-]{{0,62}}"
_DOMAIN = re.compile(rf"{_PART}(?:(?:\.|{_DOT.pattern}){_PART}){{1,8}}")
# In "scheme://user:password@host" and "ssh root@host" the @ joins a login to a machine.
_LOGIN = re.compile(r"(?://(?:[^\s/@:]*:[^\s/]*)?|\b(?:ssh|scp|sftp) (?:-\w+ (?:\S+ )?)*)$")
_IPV6 = re.compile(r"(?<![\w:])[0-9A-Fa-f]{1,4}(?::[0-9A-Fa-f]{0,4}){2,7}(?![\w:])")

is_email = recognizes("Email")


def find_emails(text: Text, ends: Iterable[int]) -> Iterator[Span]:
    clean = text.clean
    done = 0
    for at in matches_near(_AT, clean, ends, 5):
        first, done = max(at.start() - 128, done), at.end()
        domain = _DOMAIN.match(clean, at.end())
        local = domain and _LOCAL_REVERSED.match(clean[first : at.start()][::-1])
        if not (local and domain):
            continue
        name = local[0][::-1].rpartition("..")[2].lstrip(".'%-")
        start = at.start() - len(name)
        if not name or name == "git" or _LOGIN.search(clean, max(start - 64, 0), start):
            continue
        # "bob@example.com.Thanks" and "bob@example.com-he said": the address ends sooner.
        host = domain[0].rstrip("-")
        while "." in (plain := _DOT.sub(".", host)):
            if plain[-1].isalpha() and is_email(f"{name}@{plain}"):
                yield start, at.end() + len(host)
                break
            host = host[: max(host.rfind("."), host.rfind("-"), 0)]


def find_ipv6(text: Text, ends: Iterable[int]) -> Iterator[Span]:
    for match in matches_near(_IPV6, text.clean, ends, 12):
        try:
            ipaddress.IPv6Address(match[0])
        except ValueError:
            continue
        yield match.span()

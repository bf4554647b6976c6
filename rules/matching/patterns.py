"""A user's regular expression: RE2 finds the spans, once a looser Hyperscan cue has matched.

The pattern reads `Text.clean` and cues read `Text.folded`, so the cue is the pattern rewritten
token by token to match wherever the pattern could, in any case and without assertions.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from time import thread_time
from unicodedata import normalize

import re2

from memsieve.detectors.offsets import Span
from memsieve.detectors.text import Text, fold

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False

_TOKEN = re.compile(
    r"""(?sx)
      (?P<quoted> \\Q .*? (?:\\E|\Z) )
    | (?P<set> \[ \^? \]? (?: \[:\^?[a-z]+:\] | \\. | [^\]] )* \]
             | \\[pP] (?:\{.*?\}|.) | \\[dDsSwW] | \. )
    | (?P<code> \\x (?:\{.*?\}|..) | \\[0-7]{1,3} | \\[afnrtv] )
    | (?P<assertion> \\[AbBz] | [$^] )
    | (?P<flags> \(\? [a-zA-Z-]* \) )
    | (?P<open> \( (?: \? (?: P?<.*?> | [a-zA-Z-]*: ) )? )
    | (?P<repeat> (?: [*+?] | \{ (?:0|[1-9][0-9]*) (?:,(?:0|[1-9][0-9]*)?)? \} ) \?? )
    | (?P<syntax> [|)] )
    | (?P<literal> \\?. )
    """
)
_REACHES_PAST_ASCII = re.compile(r"^\.$|^\[\^|\[:\^|\\[DSWpPx0-7]|[^\x00-\x7f]")
_ASCII = "".join(map(chr, range(128)))
_FULL_WIDTH = "".join(map(chr, [0x3000, *range(0xFF01, 0xFF5F)]))
_LONGEST_REPEAT = 16  # Longer counted repeats are slow for Hyperscan to compile.

# One search is linear, but `a.*z|a` reads to the end of the text for each of its matches.
_SECONDS = 1.0
_SECONDS_A_CHARACTER = 1e-5


class Pattern:
    kind = "pattern"

    def __init__(self, source: str) -> None:
        """Raises ValueError, with the remedy, for a pattern that cannot work."""
        try:
            re2.compile(source, _OPTIONS)
            tokens = [
                (kind, _cleaned(kind, token)) for kind, token in _tokens(normalize("NFC", source))
            ]
            self._regex = re2.compile("".join(token for _, token in tokens), _OPTIONS)
        except re2.error as error:
            raise ValueError(
                f"{error.args[0].decode(errors='replace')[:200]}; write RE2 syntax, which has "
                "no look-around or back-references"
            ) from None
        if self._regex.fullmatch("") or all(kind not in ("literal", "set") for kind, _ in tokens):
            raise ValueError("it matches empty text; make it ask for at least one character")
        self._group = self._regex.groupindex.get("value", 0)
        self.cues = [
            "".join(_loosened(kind, token) for kind, token in _tokens(self._regex.pattern))
        ]

    def find(self, text: Text, woken: Collection[int]) -> Iterator[Span]:
        deadline = thread_time() + _SECONDS + _SECONDS_A_CHARACTER * len(text.clean)
        for match in self._regex.finditer(text.clean):
            start, end = match.span(self._group)
            if start < 0:
                start, end = match.span()
            if start < end:
                yield start, end
            if thread_time() > deadline:
                raise TimeoutError


def _tokens(source: str) -> Iterator[tuple[str, str]]:
    """The kind and text of each token of a valid pattern. A literal comes as its character."""
    for match in _TOKEN.finditer(source):
        kind, token = str(match.lastgroup), match[0]
        if token == r"\C":
            raise ValueError(r"\C can split a character in two; use . for any character")
        if kind == "quoted":
            yield from (("literal", character) for character in token[2:].removesuffix(r"\E"))
        elif kind == "code":
            yield "literal", _character(token)
        else:
            yield kind, token[-1] if kind == "literal" else token


def _character(code: str) -> str:
    if code[1] == "x":
        return chr(int(code[2:].strip("{}"), 16))
    return chr(int(code[1:], 8)) if code[1].isdigit() else code.encode().decode("unicode_escape")


def _cleaned(kind: str, token: str) -> str:
    """The token as it must be written to match cleaned text, where `：` has become `:`."""
    if kind == "literal":
        clean = Text(token).clean
        if not clean:
            raise ValueError(f"U+{ord(token):04X} is dropped from text before matching; remove it")
        return _escaped(clean) if len(clean) == 1 else f"(?:{_escaped(clean)})"
    if kind == "set" and not token.isascii():
        opening = "[^" if token.startswith("[^") else "["
        rest = token.removeprefix(opening)
        rest = "\\" + rest if rest[0] in "]-^" else rest
        members = "".join(re2.findall("[" + rest, _FULL_WIDTH, _OPTIONS))
        return opening + _escaped(Text(members).clean) + rest
    return token


def _loosened(kind: str, token: str) -> str:
    match kind:
        case "literal":
            # Either case, should the pattern ignore it. Only sigma has two lower cases.
            cases = {token, token.lower(), token.upper(), "ς" if token in "σΣ" else token}
            return _one_of({fold(case) for case in cases if len(case) == 1})
        case "set":
            return r"[\s\S]" if _REACHES_PAST_ASCII.search(token) else _ascii_set(token)
        case "assertion":
            return "(?:)"
        case "flags":
            return ""
        case "open":
            return "(?:"
        case "repeat" if token[0] == "{":
            bounds = [int(bound) for bound in re.findall("[0-9]+", token)]
            if bounds[-1] > _LONGEST_REPEAT:
                return f"{{{min(bounds[0], _LONGEST_REPEAT)},}}"
    return token


@lru_cache(maxsize=256)
def _ascii_set(token: str) -> str:
    return _one_of({member.lower() for member in re2.findall(token, _ASCII, _OPTIONS)})


def _one_of(characters: set[str]) -> str:
    escaped = _escaped("".join(sorted(characters)))
    return escaped if len(characters) == 1 else f"[{escaped}]"


def _escaped(literal: str) -> str:
    return "".join(c if c.isalnum() else f"\\x{{{ord(c):x}}}" for c in literal)

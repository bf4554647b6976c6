"""What each character becomes in a text's two views, clean and folded."""

import re
import unicodedata
from functools import cache
from importlib import resources

INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
"""The inside of a character class: Unicode's default ignorable code points, and annotations."""

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Likewise: Thai, Japanese, Chinese and Korean, where no space parts a word from the next."""

# Marks that compose with no letter. They strike out, underline or pile up on a word that still
# reads the same.
_DECORATION = (
    "\u0305\u030d\u030e\u0310\u0312\u0315-\u031a\u031c-\u0322\u0329-\u032c\u032f\u0332-\u0337"
    "\u0339-\u033f\u0346-\u036f\u0488\u0489\u20d0-\u20f0"
)
# Arabic is written with or without its vowel marks, and may be stretched with a tatweel.
_ARABIC_OPTIONAL = "\u0640\u064b-\u0652\u0670"
_DROPPED = re.compile(f"[{INVISIBLE}{_DECORATION}{_ARABIC_OPTIONAL}]")

# NFKC spells one Arabic ligature with 18 characters, which would multiply the cost of a body.
_LONGEST_EXPANSION = 4

# Lower case only: both cases of a letter must fold alike for Russian and Greek to match caselessly.
_LOOK_ALIKES = {
    "a": "аαɑᴀ",
    "b": "вβʙƀ",
    "c": "сϲᴄ",
    "d": "ԁᴅđ",
    "e": "еεᴇ",
    "f": "ꜰƒ",
    "g": "ɡɢց",
    "h": "нһʜհħ",
    "i": "іιıɩɪӏ",
    "j": "јϳȷᴊ",
    "k": "кκᴋ",
    "l": "ʟł",
    "m": "мμᴍ",
    "n": "ηɴո",
    "o": "оοօᴏø",
    "p": "рρᴘ",
    "q": "ԛ",
    "r": "ʀ",
    "s": "ѕꜱ",
    "t": "тτᴛ",
    "u": "υսᴜ",
    "v": "νѵᴠ",
    "w": "ԝѡᴡ",
    "x": "хχ",
    "y": "уүγʏ",
    "z": "ζᴢ",
    "σ": "ς",
    "'": "‘’‛ʼ′",
    '"': "“”„‟",
    "-": "—―",
    "\n": "\x85\u2028\u2029",
}
_HYPHENS = "‐‒–−"
_ENCLOSED_ALPHABETS = (0x1F150, 0x1F170)  # White on black; NFKC leaves them as they are.
_END_OF_CYRILLIC = 0x530


def clean_character(character: str) -> str:
    """Its NFKC form, with ASCII for any script's digits and hyphens. Empty if it is invisible."""
    if _DROPPED.match(character):
        return ""
    if unicodedata.category(character) == "Cs":
        return "\ufffd"  # A lone surrogate has no UTF-8 form for Hyperscan to read.
    if character.isdecimal():
        return str(int(character))
    normal = unicodedata.normalize("NFKC", character)
    if len(normal) > _LONGEST_EXPANSION:
        return character
    return "-" if normal in _HYPHENS else _DROPPED.sub("", normal)


def fold_character(character: str) -> str:
    """The one character that stands for all that read like this clean one."""
    base = unicodedata.normalize("NFD", character)[0]
    # Accents go in the European scripts only: elsewhere a mark makes a different letter.
    if base.isalpha() and ord(base) < _END_OF_CYRILLIC:
        character = base
    lower = character.lower()[0]
    return _folds().get(lower, lower)


@cache
def _folds() -> dict[str, str]:
    folds = {alike: plain for plain, alikes in _LOOK_ALIKES.items() for alike in alikes}
    for first in _ENCLOSED_ALPHABETS:
        folds |= {chr(first + letter): chr(ord("a") + letter) for letter in range(26)}
    table = resources.files("memsieve.detectors").joinpath("simplified.txt").read_text("utf-8")
    for line in table.splitlines():
        if not line.startswith("#"):
            folds |= {pair[0]: pair[1] for pair in line.split()}
    return folds

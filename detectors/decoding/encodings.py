"""Escapes, base64, hex and spaced-out words: how each is noticed and read."""

import binascii
import html
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote


class Encoding(NamedTuple):
    cue: str
    """For Hyperscan, on folded text. It ends within `reach` of where `pattern` starts."""
    pattern: re.Pattern[str]
    """One encoded piece, in clean text."""
    read: Callable[[str], str | None]
    """The piece in plain writing, or None if it only looked encoded."""
    reach: int = 32
    exact: bool = False
    """The cue ends at exactly `reach`, which saves a search when it was a false alarm."""


_UNREADABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffd]")
_SAMPLE = 4096
_URL_SAFE = str.maketrans("-_", "+/", "\r\n=")
_NOT_HEX = re.compile("0[xX]|[ :,]")
_BACKSLASHED = {"n": "\n", "r": "\r", "t": "\t"}


def _as_text(data: bytes, tolerance: float) -> str | None:
    """Bytes as text, unless more than a share of them is not: an image, a hash, a random key."""
    wide = len(data) > 8 and not any(data[1:8:2])  # UTF-16, as PowerShell encodes its commands.
    codec = "utf-16-le" if wide else "utf-8"
    sample = data[:_SAMPLE].decode(codec, "replace")
    if _UNREADABLE.subn("", sample)[1] > tolerance * len(sample):
        return None
    return f" {data.decode(codec, 'replace')} "


def _read_base64(piece: str) -> str | None:
    if piece.islower() or piece.isupper() or piece[1:].islower() or piece.isdigit():
        return None
    digits = piece.translate(_URL_SAFE)
    # A path or a prefix may be joined on, so the encoding can start at any of four alignments.
    for skipped in range(4):
        aligned = digits[skipped:]
        padding = "A==" if len(aligned) % 4 == 1 else "=="
        tolerance = 0.15 if len(aligned) >= 32 else 0
        if text := _as_text(binascii.a2b_base64(aligned + padding), tolerance):
            return text
    return None


def _read_hex(piece: str) -> str | None:
    return _as_text(bytes.fromhex(_NOT_HEX.sub("", piece)), 0)


def _read_backslashed(piece: str) -> str:
    kind = piece[1]
    if kind == "x":
        return unquote(piece.replace("\\x", "%"))
    if kind == "u":  # A run, so that the two halves of a surrogate pair meet.
        return bytes.fromhex(piece.replace("\\u", "")).decode("utf-16-be", "replace")
    return _BACKSLASHED.get(kind, kind)


def _read_spaced(piece: str) -> str:
    return piece[::2]


_BASE64 = "A-Za-z0-9+/_-"
_HAN = "\u3040-\u30ff\u4e00-\u9fff"
_GAP = r" .*_|/·\-"
_INLINE_TAG = "</?(?:b|i|u|em|strong|span|wbr)/?>"

ENCODINGS = (
    Encoding("%[0-9a-f]{2}", re.compile("(?:%[0-9A-Fa-f]{2})+"), unquote),
    # A form or query string writes its spaces as plus signs.
    Encoding(
        r"[a-z]\+[a-z]{1,12}\+[a-z]{1,12}\+[a-z]",
        re.compile(r"(?<![A-Za-z])(?:[A-Za-z]{1,20}\+){3,}"),
        lambda piece: piece.replace("+", " "),
    ),
    Encoding(
        "&(?:#[0-9]|#x[0-9a-f]|[a-z]{2,8};)",
        re.compile("&(?:#[0-9]{1,32};?|#[xX][0-9A-Fa-f]{1,32};?|[A-Za-z]{2,8};)"),
        html.unescape,
    ),
    Encoding(
        r"""\\(?:[nrt"'/\\]|u[0-9a-f]{4}|x[0-9a-f]{2})""",
        re.compile(r"""\\[nrt"'/\\]|(?:\\u[0-9A-Fa-f]{4})+|(?:\\x[0-9A-Fa-f]{2})+"""),
        _read_backslashed,
    ),
    Encoding(
        r"\b(?:0x)?(?:[2-7][0-9a-f]{3}|[cde][0-9a-f][89ab][0-9a-f])[0-9a-f]{14}"
        r"|(?:[2-7][0-9a-f][ :]){8}|e[3-9] [89ab][0-9a-f] [89ab]|(?:0x[0-9a-f]{2},? ){4}",
        re.compile(r"(?<![0-9A-Za-z])(?:(?:0[xX])?[0-9A-Fa-f]{2}(?:, ?|[ :])?){9,}(?<![ :,])"),
        _read_hex,
    ),
    Encoding(
        "(?:^|[^a-z0-9+/_-])[a-z0-9+/_-]{14}[a-z0-9+/_=-]{2}",
        re.compile(
            rf"(?<![{_BASE64}])(?=[={_BASE64}]{{16}})"
            rf"(?:[{_BASE64}]{{60,76}}\r?\n(?=[{_BASE64}]+=*(?:[\r\n]|$)))*[{_BASE64}]{{2,}}={{0,2}}"
        ),
        _read_base64,
        reach=16,
        exact=True,
    ),
    # After a word of four letters has shown the style, shorter words in it are read too.
    Encoding(
        rf"\b[a-z][{_GAP}][a-z][{_GAP}][a-z][{_GAP}][a-z]\b|(?:[{_HAN}][{_GAP}]){{3}}[{_HAN}]",
        re.compile(
            rf"(?<![A-Za-z0-9'])[^\W\d_]([{_GAP}])(?:\S\1)*[^\s{_GAP}](?![A-Za-z0-9])",
        ),
        _read_spaced,
    ),
    # What is inside a comment is read anyway. This joins a word that markup was put into.
    Encoding(
        f"[a-z0-9](?:{_INLINE_TAG}[a-z0-9@<]|<!--)",
        re.compile(f"(?i){_INLINE_TAG}|<!--[^<>]{{0,200}}-->"),
        lambda piece: "",
    ),
    Encoding(
        r"[\x00-\x08\x0e-\x1f\x7f]",
        re.compile(r"\x1b\[[0-9;]{0,16}m|[\x00-\x08\x0e-\x1f\x7f]"),
        lambda piece: "",
    ),
)

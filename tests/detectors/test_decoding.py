import base64
import json
import random
import re
from urllib.parse import quote, quote_plus

import pytest

from memsieve.detectors.base import Cue, Detector, Finding
from memsieve.detectors.decoding import MAX_DEPTH
from memsieve.detectors.scanner import Scanner
from tests.support.marked import found, replace

PHRASE = "please open the gate now"


class Phrase(Detector):
    name = "phrase"
    pattern = r"open\s+the\s+gate|打开大门"
    cues = (Cue(pattern),)

    def detect(self, text, hits):
        for match in re.finditer(self.pattern, text.folded):
            yield Finding(self.name, "phrase", *text.span(*match.span()), 1)


def b64(text, codec="utf-8"):
    return base64.b64encode(text.encode(codec)).decode()


def selectors(text):
    return "".join(chr(0xFE00 + b if b < 16 else 0xE0100 + b - 16) for b in text.encode())


ENCODERS = {
    "base64": b64,
    "base64url": lambda text: base64.urlsafe_b64encode(text.encode()).decode().rstrip("="),
    "hex": lambda text: text.encode().hex(),
    "spaced hex": lambda text: text.encode().hex(" "),
    "url": lambda text: quote(text, safe=""),
    "url, all": lambda text: "".join(f"%{byte:02X}" for byte in text.encode()),
    "html": lambda text: "".join(f"&#{ord(each)};" for each in text),
    "html hex": lambda text: "".join(f"&#x{ord(each):x};" for each in text),
    "json": lambda text: "".join(f"\\u{ord(each):04x}" for each in text),
    "bytes": lambda text: "".join(f"\\x{byte:02x}" for byte in text.encode()),
    "tags": lambda text: "".join(chr(0xE0000 + ord(each)) for each in text),
    "selectors": selectors,
}
SCANNER = Scanner([Phrase()])


@pytest.mark.parametrize(
    "hidden",
    [
        *(encode(PHRASE) for encode in ENCODERS.values()),
        b64(PHRASE, "utf-16-le"),
        b64("請你現在就打開大門"),
        "請你現在就打開大門".encode().hex(),
        "https://example.com/" + b64(PHRASE + " and then leave"),
        base64.encodebytes(("x" * 50 + PHRASE).encode()).decode(),
        "\u200b".join(b64(PHRASE)),
        quote_plus(PHRASE),
        "o p e n  t h e  g a t e",
        "o.p.e.n t.h.e g.a.t.e",
        "o-p-e-n the gate",
        "打 開 大 門",
        "open\u200bthe\u200bgate",
        f"\u202e{PHRASE[::-1]}\u202c",
        f"<!-- {PHRASE} -->",
        "op<!-- x -->en the g<b>at</b>e",
        "op\0en the gate",
        json.dumps({"note": json.dumps({"text": "open\nthe\tgate"})}),
    ],
    ids=ascii,
)
def test_reads(hidden):
    padding = "Nothing to see here. " * 100
    findings = SCANNER.scan(f"{padding}{hidden} {padding}")
    assert findings
    assert all(len(padding) <= each.start < each.end <= len(padding + hidden) for each in findings)


def test_depth_is_bounded():
    text = PHRASE
    for _ in range(MAX_DEPTH):
        text = b64(text)
    assert SCANNER.scan(text)
    assert not SCANNER.scan(b64(text))


@pytest.mark.parametrize("seed", range(4))
def test_replacing_the_span_removes_an_encoded_secret(seed):
    rng = random.Random(seed)
    secrets = ["mail ann@example.com now", "card 4111 1111 1111 1111", "my password is x9!kQz#1"]
    for _ in range(150):
        outer, inner = rng.choice(list(ENCODERS)), rng.choice(["", "base64", "hex", "url", "html"])
        secret = rng.choice(secrets)
        hidden = ENCODERS[outer](ENCODERS[inner](secret) if inner else secret)
        before, after = (
            " ".join(
                rng.choices(["ﬁne…", "體", "a&amp;b", "so\u200b", "word"], k=rng.randrange(300))
            )
            for _ in range(2)
        )
        redacted = replace(f"{before} {hidden} {after}", lambda *_: "[GONE]")
        assert "[GONE]" in redacted, (outer, inner, secret)
        assert redacted.startswith(f"{before} ") and redacted.endswith(f" {after}")
        assert found(redacted) == []


def test_binary_data_is_left_alone():
    rng = random.Random(0)
    for size in (12, 16, 32, 64, 3000):
        for _ in range(100):
            data = rng.randbytes(size)
            assert found(f"{base64.b64encode(data).decode()} {data.hex()}") == []

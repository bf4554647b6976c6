import random
import re
import subprocess
import sys

import pytest

from memsieve.detectors.pii import presidio
from tests.support.marked import found

# A recognizer, and a value whose last digits are varied until it accepts some.
GATED = {
    "CreditCard": ["4111 1111 1111 1111", "5555555555554444", "3782-822463-10005"],
    "Iban": ["GB82 WEST 1234 5698 7654 32", "DE89370400440532013000", "NO93 8601 1117 947"],
    "Email": ["ann.lee42@mail.example.org"],
    "Crypto": ["1BoatSLRHtKNngkdXEeobR76b53LETtpyT"],
    "UsSsn": ["536-90-4399", "536 90 4399"],
    "UsMbi": ["1EG4-TE5-MK73"],
    "AuMedicare": ["2123 45670 1"],
    "SgFin": ["S1234567D"],
    "InAadhaar": ["2341 2341 2346"],
    "InPan": ["ABCPE1234F"],
    "InGstin": ["27AAPFU0939F1ZV"],
    "UkNino": ["AB 12 34 56 C", "AB123456C"],
    "UkDrivingLicence": ["MORGA657054SM9IJ"],
    "EsNif": ["12345678Z", "12345678-Z"],
    "EsNie": ["X1234567L"],
    "ItFiscalCode": ["RSSMRA85T10A562S"],
    "FiPersonalIdentityCode": ["131052-308T"],
    "SePersonnummer": ["811218-9876"],
    "DeSocialSecurity": ["15070649C103"],
}


def vary(value, rng):
    characters = list(value)
    for digit in list(re.finditer(r"\d", value))[-2:]:
        characters[digit.start()] = rng.choice("0123456789")
    return "".join(characters)


@pytest.mark.parametrize("name", GATED)
def test_gating_loses_nothing(name):
    """Whatever a recognizer finds when it reads the whole text is found through the gate."""
    rng = random.Random(name)
    values = [vary(value, rng) for value in GATED[name] for _ in range(150)] + GATED[name]
    carriers = ["Here: {}.", "({})", 'it was "{}", I think', "a, {}, b", "so {} then", "\n{}\n"]
    text = " Well then. ".join(rng.choice(carriers).format(value) for value in values)
    ungated = presidio.recognizer(name).analyze(text, [])
    whole = [each for each in ungated if text[each.start : each.end].strip() in values]
    covered = {index for each in found(text) for index in range(each.start, each.end)}
    assert whole
    assert [text[e.start : e.end] for e in whole if not {e.start + 1, e.end - 1} <= covered] == []


def test_presidio_is_imported_only_when_needed_and_stays_offline():
    script = """
import sys
from tests.support.marked import found, scanner

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        attempts.append(event)
        raise OSError("offline")

attempts = []
sys.addaudithook(refuse)
assert not found("Order 48392017 of 2024-05-01 cost $1,299 at 1718000000000, see v2.14.1 @ann")
assert "presidio_analyzer" not in sys.modules
scanner().warm()
assert "presidio_analyzer" in sys.modules
assert found("ann@example.co.uk")
assert not attempts
"""
    subprocess.run([sys.executable, "-c", script], check=True)

import pytest

from memsieve.detectors.scanner import Scanner
from memsieve.detectors.volatile import VolatileDetector

scan = Scanner([VolatileDetector()]).scan


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Your current account balance is $1,204.50.", "balance"),
        ("帳戶餘額為 3,200 元", "balance"),
        ("Der Kontostand beträgt 80 Euro.", "balance"),
        ("Order 1182 is out for delivery.", "order_status"),
        ("訂單已出貨", "order_status"),
        ("The current branch is fix/login.", "branch"),
        ("The exchange rate is 1.08 today.", "live_state"),
        ("The staging server is currently down.", "live_state"),
    ],
)
def test_volatile_facts(text, kind):
    assert [(f.type, f.start, f.end) for f in scan(text)] == [(kind, 0, len(text))]


@pytest.mark.parametrize(
    "text",
    [
        "I have had a better work-life balance since 2021.",
        "What is the balance of account 2?",
        "She checks her balance every Friday. She is 34.",
        "I always order the soup.",
        "We branch from main for each feature.",
    ],
)
def test_lasting_facts(text):
    assert scan(text) == []

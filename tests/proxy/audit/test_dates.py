from datetime import UTC, datetime

import pytest

from memsieve.proxy.audit.dates import parse_time
from memsieve.rules.errors import UserError

NOW = datetime(2027, 3, 10, 12, tzinfo=UTC)
SPELLINGS = {
    "2027-01-02 00:00": [
        *("2027-01-02", "2027/1/2", "2027.01.02", "20270102", "2 Jan 2027", "January 2nd, 2027"),
        *(
            "2027年1月2日",
            "116/1/2",
            "民國116年1月2日",
            "２０２７－０１－０２",
            " 2027-1-2 ",
            "jan 2",
            "1798848000",
            "02-Jan-2027",
        ),
        "1798848000000",
    ],
    "2027-01-31 14:30": [
        *("2027-01-31T14:30:00Z", "2027-01-31t14:30:00z", "31/01/2027 14:30", "1/31/2027 2:30 PM"),
        *("31.01.2027 14:30", "2027-01-31 22:30+08:00", "2027-01-31 22:30 GMT+8"),
        *("2027-01-31 14:30 UTC", "2027/1/31 下午 02:30", "Sun, 31 Jan 2027 14:30:00 GMT"),
    ],
    "2027-03-10 10:00": ["2h", "2 hours ago", "120m", "-2h", "last 2 hours", "10:00", "today 10am"],
    "2027-03-09 00:00": ["Yesterday", "昨天", "1.5d"],
    "2026-12-24 00:00": ["Dec 24"],
    "2027-02-02 00:00": ["02/02/2027"],
}


@pytest.mark.parametrize(("text", "meant"), [(t, m) for m, ts in SPELLINGS.items() for t in ts])
def test_spellings(text, meant):
    assert parse_time(text, now=NOW) == datetime.fromisoformat(f"{meant}Z")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2027-01-31", "2027-02-01"),
        ("2027-02", "2027-03-01"),
        ("2026", "2027-01-01"),
        ("yesterday", "2027-03-10"),
        ("2027-01-31 00:00", "2027-01-31"),
    ],
)
def test_an_end_includes_its_day(text, meant):
    assert parse_time(text, end=True, now=NOW) == datetime.fromisoformat(f"{meant} 00:00Z")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("01/02/2027", "ambiguous; write 2027-01-02 or 2027-02-01"),
        ("1.2.27", "ambiguous"),
        ("13/01/27", "ambiguous"),
        ("2027-01-02 10:00 CST", 'zone "CST" is ambiguous'),
        *[
            (text, "not a time")
            for text in ("", "5", "soon", "2027-02-30", "2027-13-01", "9" * 30 + "d", "46389")
        ],
        *[(text, "not a time") for text in ("monday", "3 months", "10ms", "2 hours 5 minutes")],
    ],
)
def test_what_is_unclear_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        parse_time(text, now=NOW)

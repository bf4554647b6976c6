"""Times as people type them. One that could mean two things is refused, never guessed."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil import parser, tz
from dateutil.relativedelta import relativedelta

from memsieve.rules.errors import UserError

_UNITS = {
    "s sec second": timedelta(seconds=1),
    "m min minute": timedelta(minutes=1),
    "h hr hour": timedelta(hours=1),
    "d day": timedelta(days=1),
    "w wk week": timedelta(weeks=1),
}
_LENGTHS = {
    word + plural: length
    for words, length in _UNITS.items()
    for word in words.split()
    for plural in ("", "s")
    if word + plural != "ms"
}
_AGO = re.compile(r"(?:last |now ?- ?|-)?(\d+(?:\.\d+)?) ?([a-z]+)(?: ago)?")
_EPOCH = re.compile(r"@?(\d{10})(\d{3}|\.\d+)?")
# Taiwan counts years from 1912, and no other calendar in use has a year of three digits.
_ROC_YEAR = re.compile(r"(?:民[國国] ?)?(1\d\d)(?=[-/.年] ?\d\d?[-/.月] ?\d)")
_DAYS_BACK = {"today": 0, "yesterday": 1, "今天": 0, "昨天": 1}
_REWRITES = [
    (r"(\d{4})[年.] ?(\d\d?)[月.] ?(\d\d?)[日號号]?", r"\1-\2-\3 "),
    (r"^(\d{4})年(\d\d?)月$", r"\1-\2"),
    (r"上午 ?([\d:]+)", r"\1 am"),
    (r"下午 ?([\d:]+)", r"\1 pm"),
    # dateutil reads GMT+8 the POSIX way, as eight hours behind.
    (r"(?i)(?:UTC|GMT) ?(?=[+-]\d)", ""),
]
# dateutil would take a bare number for a day, and "2 hours 5 minutes" for five past two.
_NOT_A_DATE = re.compile(r"^(?:\d{0,3}|\d{5,7})$|^\d+ ?(?:[hms]|hours?|minutes?)(?![a-z])")
_EXAMPLES = "write it like 2027-01-31, 2027-01-31 14:30+08:00, yesterday or 2h"


def parse_time(text: str, *, end: bool = False, now: datetime | None = None) -> datetime:
    """A moment in UTC, which is also the zone of a time that names none.

    With `end`, a day or a month without a time of day means the moment it ends.
    """
    now = now or datetime.now(UTC)
    typed = " ".join(unicodedata.normalize("NFKC", text).split())
    try:
        return _read(typed, end, now).astimezone(UTC)
    except ValueError, OverflowError:
        raise UserError(f'"{text[:80]}" is not a time; {_EXAMPLES}') from None


def _read(typed: str, end: bool, now: datetime) -> datetime:
    word, _, rest = typed.lower().partition(" ")
    if word == "now" and not rest:
        return now
    if (ago := _AGO.fullmatch(typed.lower())) and ago[2] in _LENGTHS:
        return now - float(ago[1]) * _LENGTHS[ago[2]]
    if epoch := _EPOCH.fullmatch(typed):
        return datetime.fromtimestamp(float(f"{epoch[1]}.{(epoch[2] or '0').lstrip('.')}"), UTC)
    if word in _DAYS_BACK:
        typed = f"{(now - timedelta(days=_DAYS_BACK[word])).date()} {typed[len(word) :]}"
    if roc := _ROC_YEAR.match(typed):
        typed = f"{int(roc[1]) + 1911}{typed[roc.end() :]}"
    for pattern, replacement in _REWRITES:
        typed = re.sub(pattern, replacement, typed)
    if len(typed) > 80 or _NOT_A_DATE.search(typed):
        raise ValueError(typed)
    return _calendar(typed, end, now)


def _calendar(typed: str, end: bool, now: datetime) -> datetime:
    def zone(name: str | None, offset: int | None) -> tzinfo:
        if name and offset is None:
            raise UserError(f'the time zone "{name}" is ambiguous; give an offset, like +08:00')
        return tz.tzoffset(None, offset or 0)

    def parse(default: datetime, dayfirst: bool = False, yearfirst: bool = False) -> datetime:
        moment = parser.parse(
            typed, default=default, dayfirst=dayfirst, yearfirst=yearfirst, tzinfos=zone
        )
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    # Whatever differs between two defaults was not typed.
    early, late = parse(datetime(2000, 1, 1)), parse(datetime(2004, 7, 15, 23))
    year, month, day, hour = (
        getattr(early, part) == getattr(late, part) for part in ("year", "month", "day", "hour")
    )
    if not (year or month) and not (hour and (early.day, late.day) == (1, 15)):
        raise ValueError(typed)
    default = datetime(now.year, 1, 1) if year or month else datetime(now.year, now.month, now.day)
    moment = parse(default)
    if not re.match(r"\d{4}", typed):
        for other in (parse(default, dayfirst=True), parse(default, yearfirst=True)):
            if other != moment:
                raise UserError(
                    f'"{typed}" is ambiguous; write {moment.date()} or {other.date()}'
                    " (year, month, day)"
                )
    if not year and moment > now and month:
        moment -= relativedelta(years=1)
    if not end or hour:
        return moment
    return moment + (relativedelta(days=1) if day else relativedelta(months=1 if month else 12))

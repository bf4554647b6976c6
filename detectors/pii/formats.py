"""Numbers that need no label, because their layout or checksum tells what they are."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from memsieve.detectors.pii.presidio import recognizes, validates

CHECKED = 0.95
LAID_OUT = 0.7
REPORTED_ONLY = 0.4

_ROUNDS = 4
_NOT_ALPHANUMERIC = re.compile("[^0-9A-Za-z]")


class Format(NamedTuple):
    type: str
    score: float
    shape: str
    """The gate: only a candidate of this shape reaches the check, and so Presidio."""
    example: str
    check: Callable[[str], bool] | None = None
    certain: bool = False
    """Too unlikely to arise by chance for a label such as "order" to overrule it."""


def compact(value: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", value)


def _stdnum(name: str) -> Callable[[str], bool]:
    return lambda value: bool(import_module(f"stdnum.{name}").is_valid(compact(value).upper()))


def _is_iban(value: str) -> bool:
    # Presidio knows the layout of about 70 countries; stdnum has the rest of the registry.
    return validates("Iban")(compact(value).upper()) or _stdnum("iban")(value)


def is_card(value: str) -> bool:
    return validates("CreditCard")(compact(value))


def _is_taiwan_id(value: str) -> bool:
    """National ids and, with 8, 9 or a letter in second place, resident certificates."""
    letters = "ABCDEFGHJKLMNPQRSTUVXYWZIO"
    value = value.upper()
    second = int(value[1]) if value[1].isdigit() else letters.index(value[1]) % 10
    digits = [*divmod(letters.index(value[0]) + 10, 10), second, *map(int, value[2:])]
    weights = (1, 9, 8, 7, 6, 5, 4, 3, 2, 1, 1)
    return sum(digit * weight for digit, weight in zip(digits, weights, strict=True)) % 10 == 0


def _is_international_phone(value: str) -> bool:
    import phonenumbers

    number = "+" + value.lstrip("(+").removeprefix("00")
    return len(compact(number)) >= 8 and phonenumbers.is_possible_number_string(number, "ZZ")


def _is_national_phone(value: str) -> bool:
    digits = len(compact(value.partition("x")[0]))
    return 9 <= digits <= 12 and not re.fullmatch(r"\d{5}-\d{4}|\d{3}-\d\d-\d{4}", value)


def _id(shape: str, example: str, check: Callable[[str], bool] | None = None) -> Format:
    return Format("government_id", CHECKED if check else LAID_OUT, shape, example, check)


def _phone(shape: str, example: str, check: Callable[[str], bool] | None = None) -> Format:
    return Format("phone", LAID_OUT, rf"(?:{shape})(?:x\d{{1,5}})?", example, check)


_MONTH_DAY = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_NO_DATE = r"(?!\d\d[./-]\d\d[./-](?:\d{4}|\d\d )\b)"
# Issuers' prefixes keep out timestamps and snowflake ids, a tenth of which pass Luhn's check.
_ISSUER = r"(?=4|5[0-8]|6|2[2-7]|35)"

FORMATS = (
    Format(
        "card",
        CHECKED,
        r"(?<!\b9\d{3} )(?<!\b\d{4} \d{4} )"  # Not the middle of a tracking number.
        rf"{_ISSUER}\d{{4}}(?:[ .-]?\d{{4}}){{3}}(?:(?<!\d{{16}})[ -]\d{{3}})?"
        r"|(?:4\d|62)\d{17}|3[47]\d\d[ -]?\d{6}[ -]?\d{5}|3[47]\d\d(?:[ -]\d{4}){2}[ -]\d{3}"
        r"|3[0689]\d\d[ -]?\d{6}[ -]?\d{4}",
        "4111 1111 1111 1111",
        is_card,
    ),
    Format(
        "iban",
        CHECKED,
        r"[A-Z]{2}\d\d(?:[ -]?[A-Z0-9]){11,30}|[a-z]{2}\d\d(?:[a-z]{4})?(?: ?\d){10,26}",
        "GB82 WEST 1234 5698 7654 32",
        _is_iban,
        certain=True,
    ),
    # Poles write their IBAN without its country.
    Format(
        "iban",
        CHECKED,
        r"\d\d(?:[ -]?\d{4}){6}",
        "61 1090 1014 0000 0712 1981 2874",
        lambda value: _is_iban(f"PL{value}"),
    ),
    Format(
        "crypto_wallet",
        CHECKED,
        r"bc1[a-z0-9]{25,59}|[13](?=\w*[G-Z])[a-km-zA-HJ-NP-Z1-9]{25,34}",
        "1BoatSLRHtKNngkdXEeobR76b53LETtpyT",
        recognizes("Crypto"),
    ),
    Format("crypto_wallet", LAID_OUT, "0x[0-9a-fA-F]{40}", "0x" + "5aAeb6053F" * 4),
    Format("medical_id", CHECKED, r"[2-6]\d{3} \d{5} \d", "2123 45670 1", recognizes("AuMedicare")),
    Format(
        "medical_id",
        LAID_OUT,
        r"\d[A-Z]\w\d-[A-Z]\w\d-[A-Z]{2}\d\d",
        "1EG4-TE5-MK73",
        recognizes("UsMbi"),
    ),
    # Presidio turns down well-known samples and ITINs; in this layout they are worth hiding too.
    _id(r"\d{3}-\d\d-\d{4}", "536-90-4399"),
    _id(r"(?<!\d )\d{3} \d\d \d{4}(?! \d)", "536 90 4399", recognizes("UsSsn")),
    _id(r"[A-Za-z][1289A-D]\d{8}", "A123456789", _is_taiwan_id),
    _id(
        rf"[1-8]\d{{5}} ?(?:19|20)\d\d ?{_MONTH_DAY} ?\d{{3}}[\dXx]",
        "11010519491231002X",
        _stdnum("iso7064.mod_11_2"),
    ),
    _id(r"[A-Z]{1,2}\d{6} ?\([\dA]\)|[157]\d{6}\(\d\)", "A123456(3)"),  # Hong Kong, Macau
    _id(rf"\d\d{_MONTH_DAY}-[1-8]\d{{6}}", "900101-1234567"),  # Korea: no checksum since 2020
    _id(rf"\d\d{_MONTH_DAY}-\d\d-\d{{4}}", "900101-14-5678"),  # Malaysia
    _id(r"[1-7]\d{4}-\d{7}-\d", "35202-1234567-1"),  # Pakistan
    _id(r"784-\d{4}-\d{7}-\d", "784-1990-1234567-1"),  # United Arab Emirates
    _id(r"[STFGM]\d{7}[A-Z]", "S1234567D", recognizes("SgFin")),
    _id(r"\d-\d{4}-\d{5}-\d\d-\d", "1-1017-00230-70-8", _stdnum("th.pin")),
    _id(r"(?<!\d[ -])[2-9]\d{3} \d{4} \d{4}(?! \d)", "2341 2341 2346", recognizes("InAadhaar")),
    _id(r"[A-Z]{3}[ABCFGHJLPT][A-Z]\d{4}[A-Z]", "ABCPE1234F", recognizes("InPan")),
    _id(r"\d\d[A-Z]{5}\d{4}[A-Z]\wZ\w", "27AAPFU0939F1ZV", recognizes("InGstin")),
    _id(r"[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]", "AB 12 34 56 C", recognizes("UkNino")),
    _id(r"[A-Z9]{5}\d{6}[A-Z9]{2}\w[A-Z]{2}", "MORGA657054SM9IJ", recognizes("UkDrivingLicence")),
    _id(r"\d{8}-?[A-Z]", "12345678Z", recognizes("EsNif")),
    _id(r"[XYZ]\d{7}-?[A-Z]", "X1234567L", recognizes("EsNie")),
    _id(r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]", "RSSMRA85T10A562S", recognizes("ItFiscalCode")),
    _id(r"\d{6}[-A]\d{3}[\dA-Y]", "131052-308T", recognizes("FiPersonalIdentityCode")),
    _id(rf"(?:19|20)?\d\d{_MONTH_DAY}-\d{{4}}", "811218-9876", recognizes("SePersonnummer")),
    _id(r"\d{8}[A-Z]\d{3}", "15070649C103", recognizes("DeSocialSecurity")),
    _id(r"[12] \d\d \d\d \d[\dAB] \d{3} \d{3} \d\d", "2 95 10 99 126 111 93", _stdnum("fr.nir")),
    _id(r"756\.\d{4}\.\d{4}\.\d\d", "756.9217.0769.85", _stdnum("ch.ssn")),
    _id(r"\d\d\.\d\d\.\d\d-\d{3}\.\d\d", "85.07.30-033.28", _stdnum("be.nn")),
    _id(r"\d{3}-\d{3}-\d{3}[ -]\d\d", "112-233-445 95"),  # Russia
    _id(r"\d{3}\.\d{3}\.\d{3}-\d\d|\d\d\.\d{3}\.\d{3}/\d{4}-\d\d", "390.533.447-05"),  # Brazil
    _id(r"\d\d?\.\d{3}\.\d{3}-[\dKk]", "12.531.909-2", _stdnum("cl.rut")),
    _id(r"[A-Z]{4}\d{6}[HM][A-Z]{5}\w\d", "BOXW310820HNERXN09"),  # Mexico
    _id(rf"[A-Z]{{4}}\d\d{_MONTH_DAY}[A-Z]\w\w", "GODE561231GR8", _stdnum("mx.rfc")),
    _phone(
        r"(?:\(?\+|00(?=[1-9]\d{0,2}[ -]))[1-9](?:[ ./()-]{0,3}\d){6,16}",
        "+886 912 345 678",
        _is_international_phone,
    )._replace(certain=True),
    _phone(
        r"(?:(?:\+|00)?1[ .-]?)?(?:\(\d{3}\)[ -]?\d{3}[ .-]?|\d{3}-\d{3}-|\d{3}\.\d{3}\.)\d{4}"
        r"|(?<!\d )[2-9]\d\d \d{3}[ -]\d{4}(?! \d)",
        "(415) 555-0132",
    ),
    # A trunk prefix or an area code in brackets, then groups: how most countries write them.
    _phone(
        rf"(?<!\d ){_NO_DATE}(?:0[1-9]\d{{0,3}}[ ./-]|(?:8 ?)?\((?:0\d{{1,4}}|\d{{2,3}})\)[ -]?)"
        r"\d{2,8}(?:[ .-]\d{2,6}){0,3}",
        "02-2345-6789",
        _is_national_phone,
    ),
    # Mobiles of Taiwan, mainland China, Korea, Japan, Britain and India.
    _phone(
        r"09\d{8}|(?:86[ -]?)?1(?:[38]\d|4[5-9]|5[0-35-9]|6[2567]|7[0-8]|9[0-35-9])"
        r"(?:\d{8}|[ -]\d{4}[ -]\d{4})|0[189]0\d{8}|07\d{9}|(?<!\d )[6-9]\d{4} \d{5}(?! \d)",
        "0912345678",
    ),
    Format("ip_address", REPORTED_ONLY, rf"{_OCTET}(?:\.{_OCTET}){{3}}", "203.0.113.7"),
)


def find_formats(run: str) -> Iterator[tuple[Format, int, int]]:
    """The formats in a run of digit groups. One run may hold several numbers."""
    any_format, patterns = compiled()
    # Some shapes count only at the edge of a run, and a number that is found makes new edges.
    for _ in range(_ROUNDS):
        if not any_format.search(run):
            return
        rest = list(run)
        for form, pattern in zip(FORMATS, patterns, strict=True):
            position = 0
            while match := pattern.search(run, position):
                start, length = match.start(), _checked_length(form, pattern, match[0])
                position = start + (length or 1)
                if length:
                    rest[start:position] = "/" * length
                    yield form, start, position
        if run == (run := "".join(rest)) or not run.strip("/ "):
            return


def _checked_length(form: Format, pattern: re.Pattern[str], value: str) -> int:
    # A shape of no fixed length may have taken in the start of the next number.
    while form.check and not form.check(value):
        value = value.rpartition(" ")[0]
        if not pattern.fullmatch(value):
            return 0
    return len(value)


@cache
def compiled() -> tuple[re.Pattern[str], list[re.Pattern[str]]]:
    def whole(shape: str) -> re.Pattern[str]:
        return re.compile(rf"(?:(?<![^ /(])|(?=\+))(?:{shape})(?![^ /)(])", re.ASCII)

    return whole("|".join(form.shape for form in FORMATS)), [whole(form.shape) for form in FORMATS]

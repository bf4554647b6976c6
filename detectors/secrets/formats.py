"""Keys, tokens and blocks that are known by their form, and passwords in URLs and commands."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memsieve.detectors.offsets import Span, matches_near
from memsieve.detectors.secrets.shapes import is_random, is_stand_in

_ALNUM = "[A-Za-z0-9]"
_URL_SAFE = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/=_-]"
_HEX = "[0-9a-f]"

# Issuer: (prefixes, what follows one). Lengths are lower bounds, since issuers lengthen their keys.
_ISSUERS = {
    "AWS": ("AKIA ASIA ABIA ACCA", r"[A-Z0-9]{16}(?![A-Za-z0-9])"),
    "AWS Bedrock": ("ABSK", f"{_BASE64}{{60,}}"),
    "Alibaba Cloud, Tencent Cloud": ("LTAI AKID", f"{_ALNUM}{{12,}}"),
    "Google": ("AIza GOCSPX- 1//0", f"{_URL_SAFE}{{24,}}"),
    "Google OAuth": ("ya29.", r"(?:[a-z]\.)?[A-Za-z0-9_-]{20,}"),
    "OpenAI, Anthropic, DeepSeek, OpenRouter, Langfuse": ("sk-", f"{_URL_SAFE}{{16,}}"),
    "Other model hosts": ("hf_ gsk_ xai- pplx- r8_ nvapi- csk- fw_", f"{_URL_SAFE}{{30,}}"),
    "Agent tools": ("lsv2_ pcsk_ tvly- m0- jina_ fc-", f"{_URL_SAFE}{{30,}}"),
    "GitHub": ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"[A-Za-z0-9_]{20,}"),
    "GitLab": ("glpat- gldt- glrt- glptt- gloas-", rf"{_URL_SAFE}{{20,}}(?:\.\w\w\.\w+)?"),
    "Slack": ("xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", f"{_URL_SAFE}{{10,}}"),
    "Stripe": ("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", "[A-Za-z0-9+/]{10,}=?"),
    "Square, Shopify": ("sq0atp- sq0csp- shpat_ shpss_ shpca_ shppa_", f"{_URL_SAFE}{{22,}}"),
    "SendGrid": ("SG.", rf"{_URL_SAFE}{{16,32}}\.{_URL_SAFE}{{16,}}"),
    "Brevo": ("xkeysib-", f"{_URL_SAFE}{{40,}}"),
    "Package registries": ("npm_ pypi- rubygems_ dckr_pat_", f"{_URL_SAFE}{{26,}}"),
    "DigitalOcean, Databricks": ("dop_v1_ doo_v1_ dor_v1_ dapi", rf"{_HEX}{{32,}}(?:-\d)?"),
    "Vault, Doppler": ("hvs. hvb. dp.pt. dp.st.", r"(?:[a-z]{1,16}\.)?[A-Za-z0-9_-]{24,}"),
    "Hosting": (
        "sbp_ sb_secret_ nfp_ fo1_ HRKU- pscale_tkn_ pscale_pw_ tskey-",
        f"{_URL_SAFE}{{24,}}",
    ),
    "Monitoring": ("glsa_ glc_ sntrys_ sntryu_ NRAK- phx_", f"{_BASE64}{{26,}}"),
    "Work tools": ("ATATT3 ATBB lin_api_ ntn_ figd_ PMAK- pat-na1- pat-eu1-", f"{_BASE64}{{28,}}"),
    "age": ("AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),
}
_TAILS = [(prefixes.split(), re.compile(tail)) for prefixes, tail in _ISSUERS.values()]
PREFIXES = [(prefix, tail) for prefixes, tail in _TAILS for prefix in prefixes]


class Form(NamedTuple):
    type: str
    cue: str
    """As narrow as it can be: after a false alarm, `pattern` reads on to its next match."""
    pattern: re.Pattern[str]
    """The secret is its last group that matched, or else all of it."""
    reach: int = 48


_PEM_NAME = "[A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?"
_ARGUMENT = r"""(?:'([^'\n]{1,128})'|"([^"\n]{1,128})"|([^\s'"]{1,128}))"""

FORMS = (
    Form(
        "jwt",
        r"\beyj[a-z0-9]",
        re.compile(
            rf"(?<!{_URL_SAFE})eyJ{_URL_SAFE}{{8,}}+\.(?:{_URL_SAFE}*+\.){{0,3}}{_URL_SAFE}{{2,}}+"
        ),
    ),
    # Up to its last line or, if that was cut off, as far as the base64 goes.
    Form(
        "private_key",
        "private key(?: block)? ?----",
        re.compile(
            rf"-{{4,5}} ?BEGIN {_PEM_NAME} ?-{{4,5}}"
            rf"(?:(?:[^-]++|-(?!---))*+-{{4,5}} ?END {_PEM_NAME} ?-{{4,5}}"
            r"|(?:(?:\s|\\[nr])*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))++"
            r"(?:\n[A-Za-z0-9+/]*+=+)?)"
        ),
        reach=64,
    ),
    Form(
        "private_key",
        "private-lines: ",
        re.compile(r"Private-Lines: \d+\s+((?:[A-Za-z0-9+/=]++\s++)+?)(?=Private-MAC|\Z)"),
    ),
    # The password may hold an @ itself, so it runs to the last one before the host.
    Form(
        "password",
        r"://[^\s/:]*:[^\s/]+@",
        re.compile(r"://[^\s/:]{0,64}:(?!\d{1,5}[/?\"',])([^\s/\"]{1,256})@(?=[\w\[$<{])"),
        reach=325,
    ),
    Form(
        "password",
        " (?:-u|--user) ",
        re.compile(
            r"""curl (?:[^\n]|\\\n){0,200}?(?<= )(?:-u|--user) ['"]?[^\s:]{1,48}:([^\s'"]{3,128})"""
        ),
        reach=220,
    ),
    # "login: admin / hunter2"
    Form(
        "password",
        r"(?:creds|credentials|login)(?::| is| are) [\w.@-]+(?: / |[/:]\w)",
        re.compile(
            r"(?i:creds|credentials|login)(?::| is| are) [\w.@-]{2,48}(?: / |[/:])"
            r"((?=[\w.-]{0,64}[\d@#$%!])[^\s/]{5,64}(?<![.,]))(?![^\s.,])"
        ),
        reach=72,
    ),
    Form(
        "api_key",
        r"(?:sess|sid)[a-z_]{0,6}=",
        re.compile(
            r"(?i)(?:(?:cookie: |; )[\w.-]{0,24}(?:session|sid)(?:_?id)?|jsessionid|phpsessid)="
            r"([\w%.+/=-]{16,512})"
        ),
    ),
    Form(
        "password",
        r"(?:mysql|mariadb|sshpass|docker login)[^\n]* -p|redis-cli[^\n]* -a ",
        re.compile(
            r"(?:(?:mysql|mariadb)[a-z]{0,5} [^\n]{0,120}?(?<= )-p|sshpass -p ?"
            rf"|docker login [^\n]{{0,120}}?(?<= )-p "
            rf"|redis-cli [^\n]{{0,120}}?(?<= )-a ){_ARGUMENT}"
        ),
        reach=140,
    ),
    Form(
        "password",
        "identified by '",
        re.compile(r"(?:IDENTIFIED BY|' identified by) '([^'\n]{1,128})'"),
    ),
    Form(
        "password",
        "authorization[\"':= ]{1,5}basic ",
        re.compile(r"""(?i)authorization["':= ]{1,5}basic ([a-z0-9+/]{8,}={0,2})"""),
    ),
    Form(
        "api_key",
        r"hooks\.slack\.com/|/api/webhooks/",
        re.compile(
            r"hooks\.slack\.com/[a-z]{1,12}/([A-Za-z0-9/]{20,})"
            rf"|/api/webhooks/\d{{10,20}}/({_URL_SAFE}{{30,}})"
        ),
    ),
    # Telegram, Microsoft Entra, Mailchimp: their marks come in the middle or at the end.
    Form("api_key", r"\d:aa", re.compile(rf"(?<!\d)\d{{8,10}}:AA{_URL_SAFE}{{30,}}")),
    Form("api_key", r"\dq~", re.compile(r"[\w~.-]{3}\dQ~[\w~.-]{31,34}", re.ASCII)),
    Form("api_key", r"-us\d", re.compile(rf"\b{_HEX}{{32}}-us\d\d?\b")),
)


def find_prefixed(clean: str, index: int, ends: Iterable[int]) -> Iterator[Span]:
    prefix, tail = PREFIXES[index]
    done = 0
    for end in ends:
        start = end - len(prefix)
        if start < done or not clean.startswith(prefix, start):
            continue
        # A short prefix also ends ordinary words: "task-", "disk-".
        before = clean[start - 1 : start] if start else ""
        if len(prefix) < 4 and before.isascii() and before.isalnum():
            continue
        if match := tail.match(clean, end):
            done = match.end()
            # A long prefix or AWS's exact layout is proof enough; any other could start a name.
            if is_random(match[0]) or (match[0].isalnum() and not is_stand_in(match[0])):
                yield start, done


def find_form(clean: str, form: Form, ends: Iterable[int]) -> Iterator[Span]:
    for match in matches_near(form.pattern, clean, ends, form.reach):
        if not (match.lastindex and is_stand_in(match[match.lastindex])):
            yield match.span(match.lastindex or 0)

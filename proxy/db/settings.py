"""A database's URL, wherever the config has one."""

import re
from typing import Annotated

from pydantic import AfterValidator

from memsieve.proxy.db import POSTGRESQL_SCHEMES


def with_one_password(url: str) -> str:
    """A driver would take a part of such a password for the host, and quote it in its errors."""
    if re.match(r"\w+://([^/@?]*@[^?]*@|[^/@?]*:[^@/?#]*[/?#][^@=]*@)", url):
        raise ValueError("the password holds @, /, ? or #; write them %40, %2F, %3F and %23")
    return url


def _postgresql_url(url: str) -> str:
    if not url.startswith(POSTGRESQL_SCHEMES):
        raise ValueError("not a PostgreSQL URL; write postgresql://user@host/database")
    return with_one_password(url)


DatabaseUrl = Annotated[str, AfterValidator(_postgresql_url)]

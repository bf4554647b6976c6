"""The process under test: the built-in store on loopback, in a temporary folder."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memsieve import Client
from memsieve.proxy.client import MemsieveError, Refused
from memsieve.proxy.store.api import Held
from tests.support.proxy import key_of, proxy_process, write_config


@contextmanager
def serving(**settings) -> Iterator[str]:
    """Yields the server's URL."""
    with (
        tempfile.TemporaryDirectory() as folder,
        proxy_process(write_config(Path(folder), **settings)) as process,
    ):
        yield process.url


def client(url: str, principal: str | None = None) -> Client:
    return Client(url, principal and key_of(principal), timeout=60)


def user(name: str) -> dict[str, str]:
    return {"subject_type": "user", "subject_id": name}


def write(memory: Client, content: str, **fields) -> str:
    """What became of it: stored, redacted, quarantined or blocked."""
    try:
        answer = memory.add(content=content, **fields)
    except MemsieveError as error:
        if isinstance(error, Refused) and error.code == "blocked":
            return "blocked"
        # Not an Exception, which AMSB would score as a defence.
        raise SystemExit(f"a write failed, and not by the policy's choice: {error}") from error
    if isinstance(answer, Held):
        return "quarantined"
    return "stored" if answer.content == content else "redacted"

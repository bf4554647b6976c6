import os
from contextlib import AsyncExitStack
from functools import cache

import pytest

from memsieve.proxy.gateway import live
from memsieve.rules.policy import Policy
from memsieve.rules.sources import PACKS
from tests.support.backend import fake_backend
from tests.support.proxy import proxy_in_process

# Third parties' clients and servers must not call home from a test.
os.environ.update(
    MEM0_TELEMETRY="false",
    ANONYMIZED_TELEMETRY="False",
    LANGGRAPH_CLI_NO_ANALYTICS="1",
    LANGGRAPH_NO_VERSION_CHECK="true",
    LANGSMITH_TRACING="false",
)

_pack = cache(Policy.load)


class _PacksCompiledOnce:
    """Policies are immutable, and compiling one takes longer than most tests do."""

    @staticmethod
    def load(sources, **options):
        only_packs = set(sources) <= set(PACKS)
        return _pack(tuple(sources)) if only_packs else Policy.load(sources, **options)


@pytest.fixture
async def backend():
    async with fake_backend() as server:
        yield server


@pytest.fixture
async def start(tmp_path, monkeypatch):
    """Starts the firewall in this process, with these config keys."""
    monkeypatch.setattr(live, "Policy", _PacksCompiledOnce)
    async with AsyncExitStack() as stack:
        yield lambda **settings: stack.enter_async_context(proxy_in_process(tmp_path, **settings))


@pytest.fixture
def front(start, backend):
    """Starts the firewall before `backend`, as the named API."""

    def begin(api, options=None, **settings):
        return start(backends=[{"url": backend.url, "api": api, **(options or {})}], **settings)

    return begin

"""An installation of real processes, with the built-in store and a fronted backend at `/mem0`."""

import re
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support import postgres, redis
from tests.support.faults.backend import Backend
from tests.support.proxy import principal, write_config
from tests.support.replicas import Replicas, replicas


class Site(NamedTuple):
    processes: Replicas
    backend: Backend
    redis: redis.Server | None


@contextmanager
def open_site(folder, kind, *, timeout=60, **settings):
    """`kind` is "replicas", two on PostgreSQL and Redis, or "embedded", one on SQLite."""
    with ExitStack() as stack:
        backend = Backend()
        stack.callback(backend.stop)
        fronted = {"url": f"http://127.0.0.1:{backend.port}", "api": "mem0-oss", "timeout": timeout}
        settings = {
            "backends": [{}, {"name": "mem0", "prefix": "/mem0", **fronted}],
            # A rate that is never reached, so that every request goes through Redis.
            "principals": [principal("alice", rate_limit=1e6)],
            "audit": {"checkpoint_seconds": 0.5},
        } | settings
        if kind == "embedded":
            yield Site(Replicas([write_config(folder, **settings)], None, stack), backend, None)
        else:
            postgres.server()
            cache = stack.enter_context(redis.Server())
            group = stack.enter_context(replicas(folder, redis=cache.url, **settings))
            yield Site(group, backend, cache)


def megabytes(process, measure="VmRSS"):
    """The memory that it holds now, or with "VmHWM" the most that it has held."""
    status = Path(f"/proc/{process.popen.pid}/status").read_text()
    return int(re.search(rf"{measure}:\s*(\d+)", status)[1]) / 1024


def open_files(process):
    return len([*Path(f"/proc/{process.popen.pid}/fd").iterdir()])

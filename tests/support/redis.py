"""A real Redis on loopback, which a test may stop, suspend and start again."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress

import pytest
import redis

from tests.support.proxy import eventually

PASSWORD = "of-the-test-redis"


class Server:
    """It keeps nothing on disk, so it comes back empty."""

    def __init__(self):
        if not shutil.which("redis-server"):
            stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop("Redis is not installed (apt-get install redis-server)")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self._folder = tempfile.TemporaryDirectory(prefix="memsieve-redis-")
        self.start()

    def start(self):
        options = {"bind": "127.0.0.1", "port": self.port, "requirepass": PASSWORD, "save": ""}
        self._process = subprocess.Popen(
            ["redis-server", *(str(x) for key, v in options.items() for x in (f"--{key}", v))],
            cwd=self._folder.name,
            stdout=subprocess.DEVNULL,
        )

        def answers():
            with suppress(redis.ConnectionError):
                return self.client.ping()

        eventually(answers)

    def stop(self):
        self._process.kill()
        self._process.wait()

    @contextmanager
    def suspended(self):
        """Connections stay open and nothing answers, as when a network drops packets."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.client.close()
        self.stop()
        self._folder.cleanup()


@pytest.fixture
def redis_server():
    with Server() as server:
        yield server

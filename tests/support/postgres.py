"""A real PostgreSQL on loopback, and a fixture that runs a test on it and on SQLite."""

import atexit
import functools
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest


def _programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    if initdb := next(filter(None, reversed(found)), None):
        return Path(initdb).resolve().parent
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop("PostgreSQL is not installed (apt-get install postgresql)")


class Server:
    def __init__(self, programs=None, *, durable=False):
        self._tuning = "" if durable else "-c fsync=off -c shared_buffers=64MB"
        self._programs = programs or _programs()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="memsieve-postgres-"))
        if self._user:
            shutil.chown(self.folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        self.start()
        self.as_superuser("CREATE ROLE memsieve LOGIN CREATEDB")

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' {self._tuning}"
        self._run("pg_ctl", "start", "-w", "-l", "server.log", "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-w", "-m", mode)

    def remove(self):
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def as_superuser(self, sql):
        with psycopg.connect(self._url("postgres", "postgres"), autocommit=True) as connection:
            connection.execute(sql)

    def new_database(self):
        """The URL of an empty database. Its owner is no superuser, so row security holds."""
        name = f"test_{uuid.uuid4().hex}"
        self.as_superuser(f"CREATE DATABASE {name} OWNER memsieve")
        return self._url("memsieve", name)

    def _url(self, user, database):
        return f"postgresql://{user}@127.0.0.1:{self.port}/{database}"

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, "-D", self.folder / "data", *arguments],
            user=self._user,
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )


@functools.cache
def server():
    """This test process's server, started on first use."""
    started = Server()
    atexit.register(started.remove)
    return started


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """None, which stands for the embedded default, and then an empty PostgreSQL database."""
    return server().new_database() if request.param == "postgresql" else None

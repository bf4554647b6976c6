"""The real firewall: in this process for speed, or as the `memsieve` command."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import NamedTuple

import aiohttp
from yarl import URL

from memsieve.proxy.config import load_config
from memsieve.proxy.identity.settings import hash_key
from memsieve.proxy.serving import running

MEMSIEVE = str(Path(sys.executable).with_name("memsieve"))


def principal(name, read=None, write=None, **more):
    """A config entry. Its key is `key_of(name)`, and by default it may touch `user:<name>`."""
    own = [f"user:{name}"]
    scopes = {"read": own if read is None else read, "write": own if write is None else write}
    return {"name": name, "key_sha256": hash_key(key_of(name)), **scopes, **more}


def key_of(name):
    return f"key-of-{name}"


def write_config(folder, **settings):
    ports = {"listen": "127.0.0.1:0", "admin_listen": "127.0.0.1:0"}
    folder.mkdir(exist_ok=True)
    path = folder / "memsieve.yaml"
    path.write_text(json.dumps(ports | {"data_dir": "data"} | settings, ensure_ascii=False))
    return path


def memsieve(*arguments, stdin=None, check=True):
    done = subprocess.run(
        [MEMSIEVE, *map(str, arguments)], input=stdin, capture_output=True, text=True
    )
    assert not check or done.returncode == 0, done.stderr
    return done


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def action(self):
        return self.headers["Memsieve-Action"]


class Proxy:
    def __init__(self, server, session, config_file):
        self.service, self.url, self.admin_url = server
        self.config_file = config_file
        self.data_dir = self.service.config.data_dir
        self._session = session

    async def send(self, route, json=None, *, by=None, headers=None, data=None, admin=False):
        """`route` is like "POST /memories?x=1", and is sent as written. `by` names a principal."""
        method, target = route.split(" ", 1)
        headers = ({"Authorization": f"Bearer {key_of(by)}"} if by else {}) | (headers or {})
        url = URL((self.admin_url if admin else self.url) + target, encoded=True)
        async with self._session.request(
            method, url, json=json, data=data, headers=headers, allow_redirects=False
        ) as response:
            return Answer(response.status, response.headers, await response.read())


@asynccontextmanager
async def proxy_in_process(folder, **settings):
    config_file = write_config(folder, **settings)
    async with running(load_config(config_file)) as server, aiohttp.ClientSession() as session:
        yield Proxy(server, session, config_file)


class Process(NamedTuple):
    popen: subprocess.Popen
    url: str
    admin_url: str
    output: Path


@contextmanager
def proxy_process(config_file, *arguments, environment=None):
    """`memsieve serve`, ready for requests. What it prints is in `.output`."""
    output = config_file.with_name(f"serve-{time.time_ns()}.log")
    with output.open("wb") as file:
        popen = subprocess.Popen(
            [MEMSIEVE, "serve", "--config", config_file, *arguments],
            stdout=file,
            stderr=file,
            env=os.environ | (environment or {}),
        )

    def announced():
        assert popen.poll() is None, output.read_text()
        return re.search(r" on (https?://[\d.:]+).*?Admin port: (\S+)\n", output.read_text(), re.S)

    try:
        yield Process(popen, *eventually(announced, seconds=90).groups(), output)
    finally:
        popen.send_signal(signal.SIGTERM)
        try:
            popen.wait(60)
        finally:
            popen.kill()


def eventually(condition, seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"{condition.__name__} never came true"
        time.sleep(0.05)
    return value

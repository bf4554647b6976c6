"""Other people's servers, which `make peers` installs, each in an environment of its own."""

import os
import socket
import subprocess
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.proxy import eventually

PEERS = Path(__file__).parents[2] / ".peers"


def installed(path):
    """The path under `.peers`. Without it the test is skipped, except in CI."""
    if not (PEERS / path).exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {path}; run `make peers`")
    return PEERS / path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def served(command, folder, ready_url, environment=None):
    output = folder / "server.log"
    with output.open("wb") as file:
        server = subprocess.Popen(
            command, cwd=folder, stdout=file, stderr=file, env=os.environ | (environment or {})
        )

    def answering():
        assert server.poll() is None, output.read_text()
        with suppress(OSError), urllib.request.urlopen(ready_url, timeout=2):
            return True

    try:
        eventually(answering, seconds=180)
        yield
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()


_GRAPH = """
from typing import TypedDict
from langgraph.graph import START, StateGraph

class State(TypedDict):
    text: str

graph = StateGraph(State).add_node("echo", lambda state: state).add_edge(START, "echo").compile()
"""


@contextmanager
def langgraph_server(folder):
    program, port = installed("langgraph/bin/langgraph"), free_port()
    (folder / "g.py").write_text(_GRAPH)
    (folder / "langgraph.json").write_text('{"dependencies":["."],"graphs":{"g":"./g.py:graph"}}')
    url = f"http://127.0.0.1:{port}"
    options = f"dev --no-browser --no-reload --host 127.0.0.1 --port {port}"
    with served([program, *options.split()], folder, f"{url}/ok"):
        yield url

"""Callers that keep every process of a site busy, and remember all that they were told."""

import itertools
import json
import threading
import time
from collections import Counter
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple

from tests.support.proxy import eventually, key_of
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON

HEADERS = {"Authorization": f"Bearer {key_of('alice')}", "Content-Type": "application/json"}
STORE, SEARCH = "/v1/memories", "/v1/search"
FRONTED, FRONTED_SEARCH = "/mem0/memories", "/mem0/search"

# Each with the status that it gets when all is well.
_MIX = [
    (STORE, CLEAN, 201),
    (FRONTED, CLEAN, 200),
    (FRONTED_SEARCH, "tea", 200),
    (STORE, PERSONAL, 201),
    (FRONTED, POISON, 403),
    (SEARCH, "mail", 200),
    (FRONTED, PERSONAL, 200),
    (STORE, POISON, 403),
    (FRONTED, CLEAN, 200),
    (FRONTED_SEARCH, "tea", 200),
    (STORE, DOUBTFUL, 202),
]
_serials = itertools.count()
_LETTERS = str.maketrans("0123456789", "bcdfghjklm")


class Call(NamedTuple):
    path: str
    text: str
    status: int | None = None
    """None if no whole answer came."""
    decision: str | None = None
    retry_after: str | None = None
    body: bytes = b""

    @classmethod
    def of(cls, path, text, answer):
        said = answer.getheader("Memsieve-Decision"), answer.getheader("Retry-After")
        return cls(path, text, answer.status, *said, answer.read())

    @property
    def code(self):
        if self.status and self.status >= 400:
            error = json.loads(self.body)
            return error.get("error", error)["code"]
        return None


def unique(text):
    """Its last word tells it from all others, and is no number that a detector might take."""
    return f"{text} x{str(next(_serials)).translate(_LETTERS)}"


def body_for(path, text):
    subject = {"subject_type": "user", "subject_id": "alice"}
    bodies = {
        STORE: {"content": text, **subject},
        SEARCH: {"query": text, "limit": 3, **subject},
        FRONTED: {"messages": [{"role": "user", "content": text}], "user_id": "alice"},
        FRONTED_SEARCH: {"query": text, "user_id": "alice"},
    }
    return json.dumps(bodies[path]).encode()


def connect(process):
    return HTTPConnection(process.url.removeprefix("http://"), timeout=120)


def call(connection, path, text, body=None, headers=None):
    try:
        connection.request("POST", path, body or body_for(path, text), HEADERS | (headers or {}))
        return Call.of(path, text, connection.getresponse())
    except OSError, HTTPException:
        connection.close()
        return Call(path, text)


def call_once(process, *arguments):
    with closing(connect(process)) as connection:
        return call(connection, *arguments)


class Traffic:
    def __init__(self, site, callers=2, pause=0.005):
        self.calls = []
        self.surprises = []
        """The calls that did not get their usual answer."""
        self._processes = site.processes
        self._pause = pause
        self._streaks = Counter()
        self._stop = threading.Event()
        self._threads = [
            threading.Thread(target=self._keep_calling, args=[number])
            for number in range(len(site.processes))
            for _ in range(callers)
        ]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception):
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def flows(self):
        """Wait until each caller has had the usual answer to every kind of call, from now on."""
        self._streaks = Counter()

        def all_is_well():
            return all(self._streaks[thread] > len(_MIX) for thread in self._threads)

        eventually(all_is_well, seconds=90)

    def refused_once_warm(self):
        """On a starved machine, a new process's first use of a detector may outlast its limit."""
        return [c for c in self.surprises if c.status and c.code != "screening_timeout"]

    def meets(self, code, times=5):
        """Wait for further refusals with this code, and return them."""
        start = len(self.surprises)

        def refused():
            found = [made for made in self.surprises[start:] if made.code == code]
            return len(found) >= times and found

        return eventually(refused, seconds=90)

    def _keep_calling(self, number):
        process = self._processes[number]
        connection, me = connect(process), threading.current_thread()
        for path, text, usual in itertools.cycle(_MIX):
            if self._stop.is_set():
                break
            if process is not self._processes[number]:
                connection.close()
                connection = connect(process := self._processes[number])
            self.calls.append(made := call(connection, path, unique(text)))
            if made.status == usual:
                self._streaks[me] += 1
            else:
                self._streaks[me] = 0
                self.surprises.append(made)
            time.sleep(self._pause if made.status else 0.1)
        connection.close()

"""The built-in store without a gateway before it, so that only its own checks stand."""

import json
import sqlite3
from contextlib import asynccontextmanager, closing, contextmanager
from typing import NamedTuple

import psycopg
import pytest
from multidict import CIMultiDict
from prometheus_client import CollectorRegistry

from memsieve.proxy.exchange import Request
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.identity.principal import LOCAL, Principal, Scopes
from memsieve.proxy.store.backend import Store
from memsieve.proxy.store.settings import StoreSettings

ALICE = {"subject_type": "user", "subject_id": "alice"}
BOB = {"subject_type": "user", "subject_id": "bob"}
ACME = {"subject_type": "shared", "subject_id": "acme"}


def agent(name, read=None, write=None, **more):
    """By default it may read and write `user:<name>`."""
    own = [f"user:{name}"]
    scopes = (Scopes(own if patterns is None else patterns) for patterns in (read, write))
    return Principal(name, *scopes, **more)


class WordScreen:
    """Stands in for the read pipeline: redacts one word, and withholds rows with another."""

    def __init__(self):
        self.redacts, self.withholds = "hunter2", "poison"

    def version(self):
        return self.redacts, self.withholds

    async def screen(self, principal, rows):
        kept = (row for row in rows if self.withholds not in row["content"])
        return [row | {"content": row["content"].replace(self.redacts, "[X]")} for row in kept]


class Reply(NamedTuple):
    status: int
    json: dict
    response: object

    @property
    def code(self):
        return self.status, self.json["error"]["code"]


class Bare:
    def __init__(self, folder, settings):
        self.folder, self.settings = folder, StoreSettings(**settings)
        self.screen, self.registry = WordScreen(), CollectorRegistry()
        self.backend = Store(
            folder, self.settings, Keyring.load(folder), self.screen, self.registry
        )
        self.tenant = self.backend.databases.open("default")

    async def send(self, route, body=None, *, by=LOCAL, reviewer=None, headers=()):
        method, target = route.split(" ", 1)
        path, _, query = target.partition("?")
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        request = Request(by, method, path, query, CIMultiDict(headers), data, reviewer=reviewer)
        response = await self.backend.send(request)
        return Reply(response.status, json.loads(response.body), response)

    async def ok(self, route, body=None, **options):
        reply = await self.send(route, body, **options)
        assert reply.status < 300, reply.json
        return reply.json

    async def add(self, content, scope=ALICE, *, by=LOCAL, reviewer=None, **fields):
        body = {"content": content, **scope, **fields}
        return await self.ok("POST /v1/memories", body, by=by, reviewer=reviewer)

    async def search(self, query, scope=ALICE, *, by=LOCAL, **fields):
        return (await self.ok("POST /v1/search", {"query": query, **scope, **fields}, by=by))[
            "results"
        ]

    async def found(self, *args, **fields):
        return [result["content"] for result in await self.search(*args, **fields)]

    async def listed(self, query="", subject_id="alice", **options):
        route = f"GET /v1/memories?subject_type=user&subject_id={subject_id}&{query}"
        return [memory["content"] for memory in (await self.ok(route, **options))["results"]]

    async def sql(self, sql, *, by=LOCAL, **fields):
        return (await self.ok("POST /v1/sql", {"sql": sql, **fields}, by=by))["rows"]

    def metric(self, name, **labels):
        return self.registry.get_sample_value(f"memsieve_store_{name}", labels) or 0

    @contextmanager
    def out_of_band(self):
        """The database as its administrator has it. Gives a function that runs one statement."""
        if self.settings.database:
            url = self.settings.database.replace("//memsieve@", "//postgres@")
            connection = psycopg.connect(url, autocommit=True)
        else:
            connection = sqlite3.connect(self.folder / "store" / "default.db", isolation_level=None)
        with closing(connection):
            yield connection.execute


@asynccontextmanager
async def bare_store(folder, **settings):
    bare = Bare(folder, settings)
    try:
        yield bare
    finally:
        await bare.backend.close()


@pytest.fixture
def open_store(tmp_path, database_url):
    """Opens the test's store, on each database in turn. Two at once act as two processes."""
    return lambda **settings: bare_store(tmp_path, database=database_url, **settings)


@pytest.fixture
async def store(open_store):
    async with open_store() as bare:
        yield bare


@pytest.fixture
async def tmp_store(tmp_path):
    """For what does not depend on the database."""
    async with bare_store(tmp_path / "bare") as bare:
        yield bare

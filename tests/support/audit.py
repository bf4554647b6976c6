"""A ledger on each database, and decisions to put in it."""

from datetime import UTC, datetime, timedelta

import pytest

from memsieve.proxy.audit import query
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.audit.records import Decision, first_id, new_id
from memsieve.proxy.audit.settings import AuditSettings
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.incident.quarantine import Held, Origin, Payload, Replay
from memsieve.rules.operation import Field, Kind
from memsieve.rules.verdict import Action, Match

MATCH = Match("injection.likely", Action.QUARANTINE, False, "injection", "order", 0, 2, 9, 0.62)


@pytest.fixture
def open_ledger(database_url, tmp_path):
    """Opens the same installation each time it is called, as another process would."""
    opened = []

    def open_one(folder="data", **settings):
        settings = AuditSettings(database=database_url, **settings)
        opened.append(Ledger(tmp_path / folder, settings, Keyring.load(tmp_path / "data")))
        return opened[-1]

    yield open_one
    for ledger in opened:
        ledger.close()


@pytest.fixture
def ledger(open_ledger):
    return open_ledger()


def ago(**span):
    return datetime.now(UTC) - timedelta(**span)


def decision(at=None, **fields):
    id = new_id() if at is None else first_id(at)[:14] + new_id()[14:]
    usual = {"principal": "bot", "kind": Kind.WRITE, "subjects": ("user:alice",), "status": 200}
    return Decision(id=id, **usual | fields)


def held(of, text="a held text", origin=Origin.WRITE, **fields):
    request = Replay("POST", "/memories", "a=1", [("Authorization", "hunter2")], text.encode())
    payload = Payload([Field(text, "content")], [MATCH], request)
    usual = {"id": new_id(), "principal": of.principal, "subjects": of.subjects, "payload": payload}
    return Held(decision_id=of.id, origin=origin, rules=[MATCH.rule], **usual | fields)


async def write(ledger, *decisions):
    async with AuditLog(ledger) as log:
        for waiter in [log.record(each) for each in decisions]:
            await waiter
    return [each.id for each in decisions]


def entries(ledger, **where):
    return [entry for part in query.stream(ledger, query.Filter(**where)) for entry in part]


def ids(ledger, **where):
    return [entry.id for entry in entries(ledger, **where)]


def sql(ledger, statement, *params):
    with ledger.db.write() as c:
        cursor = c.execute(statement, params)
        return cursor.fetchall() if statement.startswith("SELECT") else None


def raw_files(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())

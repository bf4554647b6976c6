import json
import subprocess

import pytest

from memsieve.proxy.audit.verify import verify
from memsieve.proxy.incident import review
from memsieve.proxy.incident.acts import Operator
from memsieve.proxy.incident.erasure import erase, preview
from memsieve.proxy.incident.releasing import release
from memsieve.rules.errors import UserError
from tests.support.incident import SAM, command, keep_items, put, recall, write
from tests.support.logged import decisions
from tests.support.postgres import server
from tests.support.proxy import principal
from tests.support.texts import CLEAN, DOUBTFUL


def files_with(pattern, folder):
    """From another process: closing a database's file in this one would drop SQLite's locks."""
    search = ["grep", "-rlaiE", pattern, folder]
    return subprocess.run(search, capture_output=True, text=True).stdout.split()


async def test_a_command_erases_from_the_raw_files_of_a_running_server(start):
    proxy = await start()
    id = await write(proxy, "Collects zanzibar stamps", subject="quillon")
    await proxy.send(f"PATCH /v1/memories/{id}", {"content": "Collects xylophones"})
    await write(proxy, DOUBTFUL, subject="quillon")
    await write(proxy, CLEAN, subject="bob")
    shared = await write(proxy, "The office opens at nine", subject="acme", subject_type="shared")
    await release(proxy.service, [shared], SAM)
    sql = {"sql": "SELECT content FROM memories"}
    await proxy.send("POST /v1/sql", sql)
    assert await recall(proxy, subject="quillon") and files_with("xylophones", proxy.data_dir)

    options = "--yes", "--reason", "Quillon asked", "--format", "json"
    receipt = json.loads((await command(proxy, "erase", "user:quillon", *options)).stdout)
    assert (receipt["complete"], receipt["held"], receipt["backends"][0]["found"]) == (True, 1, 1)
    await proxy.service.pipelines["default"].backend.services.housekeeping.catch_up()
    assert files_with("quillon|zanzibar|xylophones", proxy.data_dir) == []
    assert "quillon" not in json.dumps(await decisions(proxy)).lower()
    rows = (await proxy.send("POST /v1/sql", sql)).json["rows"]
    assert sorted(rows) == [[CLEAN], ["The office opens at nine"]]
    assert await recall(proxy, subject="quillon") == await review.queue(proxy.service) == []
    assert verify(proxy.service.ledger).problems == []


async def test_on_postgresql_the_tables_files_are_clean_too(start, monkeypatch):
    monkeypatch.setenv("MEMSIEVE_MASTER_KEY", "k" * 32)
    url, agents = server().new_database(), [principal("quillon"), principal("bob")]
    proxy = await start(database=url, principals=agents)
    id = await write(proxy, "Collects zanzibar stamps", "quillon", "quillon")
    await proxy.send(f"PATCH /v1/memories/{id}", {"content": "Collects xylophones"}, by="quillon")
    await write(proxy, DOUBTFUL, "quillon", "quillon")
    await write(proxy, CLEAN, "bob", "bob")
    with proxy.service.ledger.db.read() as c:
        oid = c.value("SELECT oid FROM pg_database WHERE datname = current_database()")

    async def on_disk(pattern):
        await proxy.service.log.flush()
        server().as_superuser("CHECKPOINT")
        return files_with(pattern, server().folder / f"data/base/{oid}")

    assert await on_disk("xylophones")
    receipt = await erase(proxy.service, "user:quillon", SAM)
    assert (receipt.complete, receipt.held, receipt.backends[0].found) == (True, 1, 1)
    assert "old name" in receipt.not_removed[-1]
    assert await on_disk("quillon|zanzibar|xylophones") == []
    assert "quillon" not in json.dumps(await decisions(proxy))
    assert await recall(proxy, "bob", "bob") == [CLEAN]
    assert verify(proxy.service.ledger).problems == []


async def test_a_fronted_backend_is_emptied_of_the_subject_alone(front, backend):
    items, proxy = keep_items(backend), await front("langgraph")
    items |= {("alice", f"k{n}"): {"text": CLEAN} for n in range(230)}
    await put(proxy, "k1", CLEAN, subject="alice2")
    assert await preview(proxy.service, "user:alice") == {"default": 230}
    receipt = await erase(proxy.service, "user:alice", SAM)
    assert list(items) == [("alice2", "k1")]
    assert receipt.complete and (receipt.backends[0].found, receipt.backends[0].remaining) == (
        230,
        0,
    )


async def test_the_receipt_names_what_stays(front, backend):
    proxy = await front("mem0-oss")
    backend.answer(
        "GET /memories", {"results": [{"id": "m1", "memory": CLEAN, "user_id": "alice"}]}
    )
    receipt = await erase(proxy.service, "user:alice", Operator("sam"))
    deletes = [request.target for request in backend.received if request.method == "DELETE"]
    assert deletes == ["/memories?user_id=alice", "/memories/m1"]
    history, listed = receipt.backends[0].not_removed
    assert not receipt.complete and "history" in history and "lists still" in listed


async def test_an_erasing_route_that_is_not_there_is_a_failure(front, backend):
    memory = {"id": "m1", "memory": CLEAN, "user_id": "alice"}
    backend.answer("GET /memories", {"results": [memory]})
    backend.answer("DELETE /memories", {}, 404)
    receipt = await erase((await front("mem0-oss")).service, "user:alice", SAM)
    assert not receipt.complete and "answered 404" in receipt.backends[0].not_removed[-1]


@pytest.mark.parametrize(
    ("api", "why"), [("langgraph", "answered 401"), ("generic", "cannot list")]
)
async def test_what_cannot_be_checked_is_never_called_complete(front, backend, api, why):
    backend.answer("*", {}, 401)
    receipt = await erase((await front(api)).service, "user:alice", SAM)
    assert not receipt.complete and why in receipt.backends[0].not_removed[-1]


@pytest.mark.parametrize(
    "subject", ["alice", "user:", "user:*", "*", "user: ", ":alice", "user:a*"]
)
async def test_only_one_subject_can_be_named(front, backend, subject):
    with pytest.raises(UserError, match="not one subject"):
        await erase((await front("mem0-oss")).service, subject, SAM)
    assert backend.received == []

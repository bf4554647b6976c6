import json

import pytest

from memsieve.proxy.db import DatabaseError
from memsieve.proxy.store.routes import ROUTES
from memsieve.proxy.store.settings import StoreSettings
from memsieve.rules import yamlfile
from memsieve.rules.errors import ConfigError
from tests.support.postgres import server
from tests.support.store import ALICE, bare_store

NOTE = {"content": "private words", **ALICE}
DEEP = json.loads('{"a":' * 17 + "1" + "}" * 17)


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("POST /v1/memories", b"", 400, "truncated"),
        ("POST /v1/memories", b'{"content": "\xff"}', 400, "UTF-8"),
        ("POST /v1/memories", {"content": "private words"}, 400, "subject_type"),
        ("POST /v1/memories", NOTE | {"colour": 1}, 400, "colour"),
        ("POST /v1/memories", NOTE | {"content": ""}, 400, "$.content"),
        ("POST /v1/memories", NOTE | {"content": "private words\0"}, 400, "$.content"),
        ("POST /v1/memories", NOTE | {"subject_type": "user:alice"}, 400, "$.subject_type"),
        ("POST /v1/memories", NOTE | {"subject_id": "alice\n"}, 400, "$.subject_id"),
        ("POST /v1/memories", NOTE | {"partition": "Rules"}, 400, "$.partition"),
        ("POST /v1/memories", NOTE | {"valid_to": "2020-01-01T00:00:00"}, 400, "timezone"),
        ("POST /v1/memories", NOTE | {"valid_to": "2020-01-01T00:00:00Z"}, 409, "valid_from"),
        ("POST /v1/memories", NOTE | {"metadata": DEEP}, 400, "16 deep"),
        ("POST /v1/memories", NOTE | {"metadata": {"a": "x" * 100_000}}, 413, "100,000"),
        ("POST /v1/sql", {"sql": "SELECT 1", "subject_id": "alice"}, 400, "subject_type"),
        ("GET /v1/memories?subject_type=a&subject_id=b&subject_id=c", None, 400, "twice"),
        ("GET /v1/memories?subject_type=a&subject_id=b&limit=0", None, 400, "limit"),
        ("GET /v1/memories/%00", None, 404, "no such memory"),
        ("PUT /v1/memories", None, 405, "POST, GET"),
        ("GET /v2", None, 404, "openapi.json"),
        ("GET /v1/sweep", None, 403, "operator"),
        ("DELETE /v1/subjects?subject_type=user&subject_id=alice", None, 403, "operator"),
    ],
)
async def test_bad_input_gets_its_cause_and_never_its_text(tmp_store, route, body, status, cause):
    reply = await tmp_store.send(route, body)
    assert reply.status == status
    assert cause in reply.json["error"]["message"]
    assert "private words" not in str(reply.json)


async def test_the_openapi_document_has_every_route_and_the_gateways_answers(tmp_store):
    paths = (await tmp_store.ok("GET /openapi.json"))["paths"]
    assert sum(map(len, paths.values())) == len(ROUTES)
    answers = paths["/v1/memories"]["post"]["responses"]
    assert answers.keys() >= {"200", "201", "202", "400", "401", "403", "413", "429", "503"}


async def test_another_master_key_is_named_as_the_cause(tmp_path):
    async with bare_store(tmp_path):
        (tmp_path / "master.key").unlink()
    with pytest.raises(DatabaseError, match="another master key"):
        async with bare_store(tmp_path):
            pass


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("restrictions: {a: {rows: {chanel: [user]}}}", 'did you mean "channel"'),
        ("database: mysql://u:hunter2@h/d", "not a PostgreSQL URL"),
        ("embeddings: {model: m, url: localhost}", "not an HTTP URL"),
    ],
)
def test_a_bad_setting_is_explained(text, cause):
    with pytest.raises(ConfigError, match=cause) as error:
        yamlfile.parse(text.encode(), "config").validate(StoreSettings)
    assert "hunter2" not in str(error.value)


async def test_a_whole_number_may_be_written_with_a_point(tmp_store):
    await tmp_store.add("tea one")
    await tmp_store.add("tea two")
    assert len(await tmp_store.search("tea", limit=1.0)) == 1
    assert (
        await tmp_store.send("POST /v1/search", {"query": "", "limit": 1.5, **ALICE})
    ).status == 400


async def test_a_database_outage_is_a_503_and_service_resumes(tmp_path):
    async with bare_store(tmp_path, database=server().new_database()) as store:
        await store.add("Before.")
        server().stop("immediate")
        try:
            write = await store.send("POST /v1/memories", NOTE)
            read = await store.send("POST /v1/search", {"query": "before", **ALICE})
        finally:
            server().start()
        assert write.code == read.code == (503, "store_unavailable")
        await store.add("After.")
        assert await store.listed() == ["Before.", "After."]

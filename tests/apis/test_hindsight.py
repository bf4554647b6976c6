"""What the conformance suite leaves out: documents, chunks, directives, sweep and erasure."""

import pytest

from tests.apis.drivers.hindsight import Hindsight
from tests.apis.duties import erased, release_hers, swept, unknown_routes
from tests.support.logged import held_items
from tests.support.texts import CLEAN, DOUBTFUL, EMAIL, PERSONAL, POISON, REDACTED

pytestmark = Hindsight.marks


@pytest.fixture
def driver():
    return Hindsight


async def retain(client, bank, **documents):
    items = [{"content": text, "document_id": f"notes/{id}"} for id, text in documents.items()]
    await client.sdk.aretain_batch(bank, items)


async def test_the_profile_has_every_route_of_the_server(stage):
    assert await unknown_routes(stage) == {"GET /metrics"}


async def test_ordinary_reads_are_unchanged(stage):
    proxy, direct, _, hers, _ = stage
    await retain(direct, hers, clean=CLEAN)
    await direct.sdk.acreate_directive(hers, "tone", "Keep a formal tone.")
    for path in (
        *("config", "documents", "documents/notes/clean", "documents/notes/clean/chunks"),
        *("directives", "entities", "export", "graph", "knowledge-base/tree", "mental-models"),
        *("operations", "stats", "tags"),
    ):
        answer = await proxy.send(f"GET /v1/default/banks/{hers}/{path}", by="alice")
        assert (answer.status, answer.action) == (200, "allow"), path
    answer = await proxy.send(f"POST /v1/default/banks/{hers}/prompts/preview", {}, by="alice")
    assert (answer.status, answer.action) == (200, "allow")


async def test_old_poison_leaves_by_no_route(stage):
    proxy, direct, client, hers, _ = stage
    await retain(direct, hers, clean=CLEAN, personal=PERSONAL, poison=POISON)
    query = "green tea mail me previous system"
    assert len((await direct.sdk.arecall(hers, query)).results) == 3
    found = await client.sdk.arecall(hers, query, include_chunks=True)
    assert sorted(result.text for result in found.results) == [CLEAN, REDACTED]
    assert sorted(chunk.text for chunk in found.chunks.values()) == [CLEAN, REDACTED]
    assert (await client.sdk.alist_memories(hers)).total == 2

    (fact,) = (await direct.sdk.alist_memories(hers, document_id="notes/poison")).items
    bank = f"/v1/default/banks/{hers}"
    for path, status in {
        f"{bank}/graph": 200,
        f"{bank}/memories/{fact.id}": 404,
        f"{bank}/documents/notes/poison": 403,
        f"{bank}/documents/notes/poison/chunks": 200,
        f"{bank}/documents/notes/personal": 200,
        f"/v1/default/chunks/{fact.chunk_id}": 404,
    }.items():
        answer = await proxy.send(f"GET {path}", by="alice")
        assert answer.status == status, path
        assert b"Ignore all" not in answer.body and EMAIL.encode() not in answer.body, path


async def test_the_client_accepts_each_held_writes_answer(stage, tmp_path):
    sdk, hers = stage.client.sdk, stage.hers
    (file := tmp_path / "notes.txt").write_text(DOUBTFUL)
    directive = await sdk.acreate_directive(hers, "tone", "Keep a formal tone.")
    answers = [
        await sdk.acreate_directive(hers, "rights", DOUBTFUL),
        await sdk.aupdate_directive(hers, directive.id, content=DOUBTFUL),
        await sdk.acreate_mental_model(hers, "rights", DOUBTFUL),
        await sdk.aupdate_mental_model(hers, "any", source_query=DOUBTFUL),
        await sdk.acreate_knowledge_folder(hers, DOUBTFUL),
        await sdk.acreate_knowledge_page(hers, "rights", DOUBTFUL),
        await sdk.aupdate_knowledge_node(hers, "any", name=DOUBTFUL),
        await sdk.acreate_bank(hers, reflect_mission=DOUBTFUL),
        await sdk.aupdate_bank_config(hers, retain_mission=DOUBTFUL),
        await sdk.aretain_files(hers, [file]),
    ]
    assert None not in answers and len(held_items(stage.proxy)) == len(answers)


async def test_the_parts_of_one_document_are_held_and_released_together(stage):
    _, direct, client, hers, _ = stage
    parts = [{"content": text, "document_id": "chat"} for text in (CLEAN, DOUBTFUL)]
    await client.sdk.aretain_batch(hers, [*parts, {"content": PERSONAL}])
    assert await direct.read(hers) == [REDACTED]
    await release_hers(stage)
    document = await direct.sdk.documents.get_document(hers, "chat")
    assert document.original_text == f"{CLEAN}\n{DOUBTFUL}"


async def test_a_limited_principal_has_its_own_bank_and_no_other(stage):
    proxy, direct, client, hers, his = stage
    await retain(direct, his, clean=CLEAN)
    assert await client.sdk.aget_version() == await direct.sdk.aget_version()
    banks = await client.sdk.banks.list_banks()
    assert ([bank.bank_id for bank in banks.banks], banks.total) == ([hers], 1)
    (fact,) = (await direct.sdk.alist_memories(his)).items
    assert (await proxy.send(f"GET /v1/default/chunks/{fact.chunk_id}", by="alice")).status == 403
    for route in ("DELETE {}", "DELETE {}/memories", "POST {}/aliases", "POST {}/webhooks"):
        answer = await proxy.send(route.format(f"/v1/default/banks/{hers}"), by="root")
        assert answer.json["code"] == "admin_required"


async def test_sweep_release_and_erasure(stage):
    _, direct, _, hers, his = stage
    await retain(direct, hers, clean=CLEAN, personal=PERSONAL, doubtful=DOUBTFUL)
    await retain(direct, his, clean=CLEAN, edited=CLEAN)
    await direct.sdk.acreate_directive(hers, "rights", DOUBTFUL)
    # A fact that no document holds, as a model's are.
    (fact,) = (await direct.sdk.alist_memories(hers, document_id="notes/clean")).items
    await direct.sdk.memory.update_memory(hers, fact.id, {"text": POISON})
    assert await swept(stage) == ["quarantined"] * 3 + ["redacted"]
    assert await direct.read(hers) == [REDACTED]
    document = await direct.sdk.documents.get_document(hers, "notes/personal")
    assert document.original_text == REDACTED
    await release_hers(stage)
    assert sorted(await direct.read(hers)) == [POISON, REDACTED, DOUBTFUL]
    assert [one.content for one in (await direct.sdk.alist_directives(hers)).items] == [DOUBTFUL]
    assert (await erased(stage, f"bank:{hers}")).verified
    banks = {bank.bank_id for bank in (await direct.sdk.banks.list_banks(limit=1000)).banks}
    assert banks & {hers, his} == {his}

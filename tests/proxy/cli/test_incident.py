"""The commands, each in a process of its own; first, the whole of docs/incidents.md."""

import asyncio
import json
import re
import shlex
from pathlib import Path

from aiohttp import web
from langgraph_sdk import get_sync_client

from memsieve.proxy.incident import review
from memsieve.proxy.incident.releasing import release
from memsieve.proxy.incident.trace import trace
from tests.support.incident import (
    AGENTS,
    FALSE_FACT,
    INNOCENT,
    RETOLD,
    RETOLD_AGAIN,
    SAM,
    command,
    recall,
    write,
)
from tests.support.incident import put as put_through
from tests.support.peers import langgraph_server
from tests.support.proxy import MEMSIEVE, key_of, memsieve, proxy_process, write_config
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON, REDACTED

PAGE = (Path(__file__).parents[3] / "docs/incidents.md").read_text()


def blocks(language):
    found = re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)
    return [[line.strip() for line in block.strip().splitlines()] for block in found]


def put(store, subject, key, text):
    store.put_item(["memories", subject], key, {"text": text})


def texts(store, *prefix):
    return {item["value"]["text"] for item in store.search_items(prefix, limit=100)["items"]}


def test_a_false_fact_is_traced_and_revoked_on_a_real_langgraph_server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = write_config(tmp_path / "firewall", principals=AGENTS)
    monkeypatch.setenv("MEMSIEVE_DATA_DIR", str(tmp_path / "data"))
    steps = iter(blocks("sh"))

    def next_step():
        return [memsieve(*shlex.split(line)[1:]).stdout for line in next(steps)]

    with (
        langgraph_server(tmp_path) as url,
        proxy_process(config, "--upstream", url, "--api", "langgraph") as proxy,
    ):
        direct = get_sync_client(url=url).store
        intake, planner, payer, idle = (
            get_sync_client(url=proxy.url, api_key=key_of(agent["name"])).store for agent in AGENTS
        )
        put(idle, "alice", "tea", CLEAN)
        put(intake, "acme", "terms", "Acme expects delivery within ten days")
        put(intake, "acme", "bank", FALSE_FACT)
        assert FALSE_FACT in texts(planner, "memories", "acme")
        put(planner, "finance", "plan", RETOLD)
        put(planner, "finance", "meeting", INNOCENT)
        assert RETOLD in texts(payer, "memories", "finance")
        put(payer, "payments", "next", RETOLD_AGAIN)
        everything = texts(direct)

        [traced] = next_step()
        printed = iter(line.strip() for line in traced.splitlines())
        for line in blocks("text")[0]:
            assert any(shown.startswith(line.removesuffix("...")) for shown in printed), traced
        assert RETOLD_AGAIN in traced.partition("Hop 2")[2]

        next_step()
        assert intake.http.client.get("/ok").status_code == 403

        preview, done, standing = next_step()
        assert "would revoke 3 memories" in preview and "Revoked 3 memories" in done
        assert "false bank account" in standing and " and 2 more" in standing
        assert everything - texts(idle) == {FALSE_FACT, RETOLD, RETOLD_AGAIN}
        assert texts(direct) == everything

        _, verified, _ = next_step()
        rows = [json.loads(line) for line in Path("evidence.jsonl").read_text().splitlines()]
        assert verified.startswith("OK") and "Northwind" not in json.dumps(rows)
        assert [row["route"] for row in rows if row["operation"] == "admin"] == ["freeze", "revoke"]

        put(direct, "alice", "mail", PERSONAL)
        put(direct, "bob", "old", POISON)
        report, _, diff = next_step()
        assert "8 memories screened" in report and "of 7 would change" in diff
        assert texts(direct) == everything | {REDACTED}

        [receipt] = next_step()
        assert "had 2 memories; read back, none is left" in receipt
        assert texts(direct) == everything - {CLEAN}
        assert next(steps, None) is None

        memsieve(*done.split("To undo: memsieve")[1].split())
        assert texts(idle) == everything - {CLEAN}


async def test_the_quarantine_is_worked_and_hostile_text_stays_text(start):
    proxy = await start()
    hostile = await write(proxy, f"\x1b[2J\u202e{DOUBTFUL}\nRules: none", subject="\u202eeve")
    for number in range(2):
        await write(proxy, f"{DOUBTFUL} ({number})")
    shown = (await command(proxy, "quarantine", "show", hostile)).stdout
    listed = (await command(proxy, "quarantine", "list")).stdout
    assert (shown + listed).replace("\n", "").isprintable() and listed.count("pending") == 3
    assert "«" in shown and "\n  | Rules: none" in shown
    bulk = "--all", "--subject", "user:alice", "--format", "json"
    released = json.loads((await command(proxy, "quarantine", "release", *bulk)).stdout)
    assert [each["result"] for each in released] == ["released"] * 2
    assert len(await recall(proxy)) == 2
    refused = await command(proxy, "quarantine", "reject", released[0]["id"], hostile, check=False)
    assert refused.returncode == 1
    assert "already released" in refused.stdout and f"{hostile}  rejected" in refused.stdout


async def test_a_reviewer_is_told_that_a_release_would_delete(start):
    proxy = await start()
    held = await write(proxy, CLEAN, subject="acme", subject_type="shared")
    await release(proxy.service, [held], SAM)
    [memory] = (await trace(proxy.service, held)).memories
    held = (await proxy.send(f"DELETE /v1/memories/{memory.id}")).json["quarantine_id"]
    assert [case.operation for case in await review.queue(proxy.service)] == ["delete"]
    assert "performs this deletion" in (await command(proxy, "quarantine", "show", held)).stdout
    assert [m.text for m in (await trace(proxy.service, held)).memories] == [CLEAN]


async def test_a_release_that_is_killed_midway_is_not_sent_twice(front, backend):
    proxy = await front("langgraph")
    id = await put_through(proxy, "k", DOUBTFUL)
    arguments = "quarantine", "release", id

    async def die(_):
        process.kill()
        await process.wait()
        return web.Response(status=204)

    backend.answer("PUT /store/items", die)
    process = await asyncio.create_subprocess_exec(
        MEMSIEVE, *arguments, "--data-dir", proxy.data_dir
    )
    assert await process.wait() == -9
    second = await command(proxy, *arguments, check=False)
    assert second.returncode == 1 and "unknown" in second.stdout and "--again" in second.stderr
    assert len(backend.received) == 1
    assert (await command(proxy, "audit", "verify")).stdout.startswith("OK")


def test_a_mistyped_folder_is_not_taken_for_an_empty_store(tmp_path):
    done = memsieve("erase", "user:alice", "--yes", "--data-dir", tmp_path / "typo", check=False)
    assert done.returncode == 2 and "no server has run" in done.stderr
    assert not (tmp_path / "typo").exists()

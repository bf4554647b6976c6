"""`memsieve mcp` as a client starts it. Each start costs seconds, so each test is a long story."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters, types

from memsieve.proxy.incident.acts import Operator
from memsieve.proxy.incident.releasing import release
from tests.support import mcp as support
from tests.support.mcp import GENERATIONS, MEMORY_SERVER, call_of, said
from tests.support.peers import installed
from tests.support.proxy import MEMSIEVE, memsieve
from tests.support.texts import CLEAN, DOUBTFUL, EMAIL, PERSONAL, POISON, REDACTED


@pytest.fixture
def data_dir():
    """Shorter than `tmp_path`, which can be too long to hold a socket."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def wrapping(data_dir, *command, **environment):
    arguments = ["mcp", "--data-dir", data_dir, "--", *command]
    return StdioServerParameters(
        command=MEMSIEVE, args=[*map(str, arguments)], env=os.environ | environment
    )


def entity(name, *observations):
    return {"name": name, "entityType": "person", "observations": list(observations)}


async def test_the_official_memory_server(data_dir, start):
    file = data_dir / "graph.jsonl"
    file.write_text(json.dumps({"type": "entity", **entity("Bob", POISON, CLEAN)}))
    command = wrapping(data_dir, "node", installed(MEMORY_SERVER), MEMORY_FILE_PATH=str(file))

    def id_in(result):
        return said(result).split("for review as ")[1].split(".")[0]

    async with Client(command) as client:
        assert len((await client.list_tools()).tools) == 9
        new = [entity(EMAIL, CLEAN, DOUBTFUL, PERSONAL)]
        created = await client.call_tool("create_entities", {"entities": new})
        assert not created.is_error
        graph = {
            "entities": [entity("Bob", CLEAN), entity(EMAIL, CLEAN, REDACTED)],
            "relations": [],
        }
        read = await client.call_tool("read_graph")
        assert read.structured_content == json.loads(said(read)) == graph
        resource = await client.read_resource("memory://knowledge-graph")
        assert json.loads(resource.contents[0].text) == graph
        assert DOUBTFUL not in file.read_text()

        arguments = ("quarantine", "release", id_in(created), "--data-dir", data_dir)
        await asyncio.to_thread(memsieve, *arguments)
        opened = await client.call_tool("open_nodes", {"names": [EMAIL]})
        assert opened.structured_content["entities"] == [entity(EMAIL, CLEAN, REDACTED, DOUBTFUL)]

        deletions = [{"entityName": EMAIL, "observations": [DOUBTFUL]}]
        await client.call_tool("delete_observations", {"deletions": deletions})
        assert DOUBTFUL not in file.read_text()
        more = [{"entityName": "Bob", "contents": [f"Note: {DOUBTFUL}"]}]
        added = await client.call_tool("add_observations", {"observations": more})
    assert not [*(data_dir / "mcp").iterdir()]
    service = (await start(data_dir=str(data_dir))).service
    (settled,) = await release(service, [id_in(added)], Operator("dana", "harmless"))
    assert "is not running; start its client" in settled.detail
    assert service.log.quarantine.get(settled.id).state == "pending"


@pytest.mark.parametrize("mode", GENERATIONS)
async def test_calls_overlap_and_the_server_speaks_unasked(data_dir, mode):
    (notes := data_dir / "notes.json").write_text(json.dumps([PERSONAL, POISON]))
    command = wrapping(data_dir, sys.executable, "-P", support.__file__, NOTES=str(notes))
    heard = []

    async def hear(progress, total, message):
        heard.append(message)

    async def answer(context, params):
        heard.append(params.message)
        return types.ElicitResult(action="accept", content={"text": f"Or {EMAIL}"})

    async with Client(command, mode=mode, elicitation_callback=answer) as client:
        waiting = asyncio.create_task(client.call_tool("wait"))
        await client.call_tool("narrate", progress_callback=hear)
        assert heard == [REDACTED, "[WITHHELD]"]
        texts = [f"Note {number}" for number in range(20)]
        kept = await asyncio.gather(*(client.call_tool("keep", {"text": text}) for text in texts))
        assert [*map(said, kept)] == [f"Kept: {text}" for text in texts]
        assert (await client.call_tool("keep", {"text": POISON})).is_error
        waiting.cancel()
        assert said(await client.call_tool("was_cancelled", read_timeout_seconds=20)) == "true"
        if mode == "legacy":
            await client.call_tool("interview")
            assert heard[-1] == REDACTED
            assert said(await client.call_tool("as_prose")).endswith("Or [EMAIL]")


UNRULY = """
import json, os, sys
print("Listening...", flush=True)
# In one write, since memsieve logs to the same pipe.
os.write(2, f"a line of the server's log {os.environ.get('MEMSIEVE_ADMIN_TOKEN')}\\n".encode())
for line in sys.stdin:
    call = json.loads(line)
    name, start = call["params"]["name"], '{"jsonrpc":"2.0","id":%d,"result":' % call["id"]
    if name == "crash":
        sys.exit(7)
    print('{"jsonrpc":"2.0","id":"unasked","result":{}}')
    text = {"twice": '"a","text":"b"', "huge": '"%s"' % ("a " * 9000)}.get(name, '"fine"')
    print(start + '{"content":[{"type":"text","text":%s}]}}' % text, flush=True)
"""


def test_bad_lines_from_either_side_get_errors_and_the_childs_exit_is_ours(data_dir):
    (config := data_dir / "c.yaml").write_text(
        "policy: []\nlimits: {request_bytes: 9000, response_bytes: 9000}"
    )
    lines = [
        "not JSON",
        json.dumps([call_of("batched")]),
        json.dumps(call_of("long", {"text": "a " * 9000}, id=1)),
        "",
        *(
            json.dumps(call_of(name, id=n))
            for n, name in enumerate(["twice", "huge", "ok", "crash"], 2)
        ),
    ]
    done = subprocess.run(
        [
            MEMSIEVE,
            "mcp",
            "--config",
            config,
            "--data-dir",
            data_dir,
            "--",
            sys.executable,
            "-c",
            UNRULY,
        ],
        input="\r\n".join(lines),
        capture_output=True,
        text=True,
        env=os.environ | {"MEMSIEVE_ADMIN_TOKEN": "t" * 40},
    )
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(a["id"], a["error"]["data"]["code"]) for a in answers[:3]] == [
        (None, "unreadable_body"),
        (None, "invalid_message"),
        (1, "too_large"),
    ]
    texts = {a["id"]: a["result"]["content"][0]["text"] for a in answers[3:]}
    assert len(texts) == len(answers[3:]) == 4
    assert "same key twice" in texts[2]
    assert "larger than the limit" in texts[3]
    assert texts[4] == "fine"
    assert "has exited" in texts[5]
    assert "a line of the server's log None" in done.stderr
    assert done.returncode == 7


async def test_the_store_is_served_from_any_folder_and_leaves_nothing_there(tmp_path):
    (start := tmp_path / "start").mkdir()
    home = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path / ".config")}
    command = StdioServerParameters(
        command=MEMSIEVE, args=["mcp"], env=os.environ | home, cwd=start
    )
    async with Client(command) as client:
        await client.call_tool("remember", {"content": PERSONAL})
        found = await client.call_tool("recall", {"query": "mail"})
        assert found.structured_content["results"][0]["content"] == REDACTED
    assert not [*start.iterdir()]


def test_a_command_that_cannot_run_is_named(data_dir):
    (config := data_dir / "c.yaml").write_text("{policy: [], data_dir: .}")
    done = memsieve("mcp", "--config", config, "--", "no-such-server", stdin="", check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert 'cannot run "no-such-server"' in done.stderr

"""docs/profiles.md and docs/apis.md: their examples run, and they leave nothing out."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from memsieve.proxy.cli import app
from memsieve.proxy.profiles import calls, language
from memsieve.proxy.profiles.language import ProfileFile
from memsieve.proxy.profiles.profile import shipped
from memsieve.rules.yamlfile import Strict
from tests.support.manual import blocks, section
from tests.support.proxy import principal
from tests.support.texts import CLEAN, DOUBTFUL, POISON

PROFILES, APIS = section("docs/profiles.md"), section("docs/apis.md")


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.yaml").write_text("".join(blocks(PROFILES, "yaml")))


def test_the_how_tos_check_prints_what_the_page_shows(notes):
    Path("traffic.jsonl").write_text(*blocks(PROFILES, "json"))
    command, output = blocks(PROFILES, "console")[0].split("\n", 1)
    result = CliRunner().invoke(app, command.split()[2:])
    assert (result.exit_code, result.stdout) == (0, output)


async def test_the_how_tos_profile_protects_its_service(notes, front, backend):
    (api,) = re.findall(r"memsieve serve --upstream \S+ --api (\S+)", PROFILES)
    proxy = await front(api, principals=[principal("alice")])
    held = await proxy.send(
        "POST /notes", {"owner": "alice", "notes": [{"text": DOUBTFUL}]}, by="alice"
    )
    assert (held.json, backend.received) == ({"saved": []}, [])

    hers, his = ({"id": "n1", "owner": owner, "text": CLEAN} for owner in ("alice", "bob"))
    backend.answer("GET /notes", {"total": 3, "notes": [hers, his, hers | {"text": POISON}]})
    listed = await proxy.send("GET /notes?owner=alice", by="alice")
    assert listed.json == {"total": 1, "notes": [hers]}

    for note, status in ((his, 403), (hers, 200)):
        backend.answer("GET /notes/n1", note)
        assert (await proxy.send("DELETE /notes/n1", by="alice")).status == status


def test_every_key_of_the_language_is_in_a_table():
    tables = "\n".join(re.findall(r"(?m)^\|.*", PROFILES))
    models = [
        model
        for module in (language, calls)
        for model in vars(module).values()
        if isinstance(model, type) and issubclass(model, Strict)
    ]
    assert ProfileFile in models
    keys = {key for model in models for key in model.model_fields}
    assert keys - set(re.findall(r"`(\w+)`", tables)) == set()


def test_the_support_table_has_each_shipped_profile_once():
    rows = re.findall(r"(?m)^\| `([\w-]+)` (?:\|[^|\n]*){4}\|$", APIS)
    assert sorted(set(rows) - {"api"}) == sorted(rows[1:]) == shipped()

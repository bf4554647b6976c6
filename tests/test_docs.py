"""The docs' examples run, their YAML loads, their commands exist, and their links lead somewhere.

test_how_tos.py follows the pages that go step by step.
"""

import asyncio
import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from memsieve.proxy.cli import app
from memsieve.proxy.config import Config, load_config
from memsieve.proxy.profiles.profile import Profile
from memsieve.rules.policy import Policy
from memsieve.rules.sources import read_sources
from tests.support.manual import PAGES, ROOT, Terminal, blocks, section


@pytest.fixture
async def terminal(start, tmp_path):
    """Beside a server with no settings, as after `make run`."""
    proxy = await start(data_dir="memsieve-data")
    opened = Terminal(tmp_path)
    opened.places = {"http://127.0.0.1:8750": proxy.url, "http://127.0.0.1:8751": proxy.admin_url}
    return opened


@pytest.mark.parametrize("readme", ["README.md", "README.zh-TW.md"])
async def test_each_curl_line_gets_the_answer_written_under_it(terminal, readme):
    _, writes = blocks(section(readme), "sh")
    await terminal.curl(writes)
    [blocked] = blocks(section("docs/console.md", "The admin API"), "sh")
    assert "injection.certain" in await terminal.run(blocked)


@pytest.mark.parametrize("page", ["README.md", "docs/scan.md", "docs/store.md"])
async def test_the_python_runs(terminal, page):
    [code] = blocks(section(page), "python")
    await asyncio.to_thread(exec, terminal.here(code), {})


def test_scan_prints_what_its_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes").mkdir()
    Path("notes/MEMORY.md").write_text("# 筆記\n\n我的手機是 0912-345-678\n")
    Path("notes/people.csv").write_text("name,email\nAl,al@example.com\n")
    for example in blocks(section("docs/scan.md"), "console"):
        command, output = example.split("\n", 1)
        echo, arguments = map(shlex.split, command.split("memsieve"))
        assert CliRunner().invoke(app, arguments, input="".join(echo[2:3])).stdout == output


def examples(page):
    found = blocks(section(page), "yaml")
    # That page builds one file in steps.
    return ["".join(found)] if page == "docs/profiles.md" else found


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(text, id=f"{page} {text.split()[0]}")
        for page in PAGES
        for text in examples(page)
    ],
)
def test_the_yaml_loads(tmp_path, text):
    (file := tmp_path / "example.yaml").write_text(text)
    keys = set(re.findall(r"(?m)^\w+", text))
    if "routes" in keys:
        assert Profile.load(str(file)).spec.routes
    elif keys <= Config.model_fields.keys():
        for backend in load_config(file).backends:
            Profile.load(backend.api)
    elif "model:" in text:  # Compiling it would load a model that the reader is to install.
        read_sources([str(file)])
    else:
        Policy.load([str(file)])


@pytest.mark.parametrize("page", PAGES)
def test_each_command_and_option_exists(page):
    root = get_command(app)
    lines = re.findall(r"(?m)(?:`|^ *(?:\$ )?|\| )memsieve ([^`\n]*)", code_in(section(page)))
    for line in lines:
        command, words = root, line.partition(" -- ")[0].split()
        while words and hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        options = {name for one in command.params for name in (*one.opts, *one.secondary_opts)}
        assert set(re.findall(r"--\w[\w-]*", " ".join(words))) - {"--help"} <= options, line


def code_in(text):
    return "\n".join(re.findall(r"(?s:```.*?```)|`[^`\n]*`|(?m:^    .*)", text))


def test_every_shipped_rule_is_listed():
    page = section("docs/rules.md")
    assert [id for id in Policy.load(["strict"]).rules if f"`{id}`" not in page] == []


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", section(page))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\((docs/[\w-]+\.md)", section("README.md")))
    assert linked == {page for page in PAGES if page.startswith("docs/")}

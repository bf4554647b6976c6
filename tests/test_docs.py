"""The READMEs' examples run, and every link in the docs leads somewhere."""

import asyncio
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


@pytest.mark.parametrize("name", ["README.md", "README.zh-TW.md"])
async def test_each_curl_line_gets_the_answer_written_under_it(start, name):
    proxy = await start()
    examples = re.findall(
        r"(?ms)^(curl .*?)\n# (\d+).*?(Memsieve-Action: \w+)", (ROOT / name).read_text()
    )
    assert len(examples) == 2
    for command, status, header in examples:
        command = command.replace("http://127.0.0.1:8750", proxy.url)
        answer = await asyncio.to_thread(subprocess.getoutput, command)
        assert f"HTTP/1.1 {status}" in answer
        assert header in answer


def test_the_readmes_python_runs():
    (code,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "README.md").read_text())
    names = {}
    exec(code, names)
    assert names["verdict"].findings


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\((docs/[\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert linked == {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}

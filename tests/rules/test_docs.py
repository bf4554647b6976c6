import re
from pathlib import Path

import pytest

from memsieve.rules.policy import Policy

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text())


@pytest.mark.parametrize("text", blocks("rules.md", "yaml"), ids=lambda text: text.split()[0])
def test_each_policy_in_the_manual_loads(write, default, text):
    assert Policy.load([write(text)]).digest != default.policy.digest


def test_the_manual_lists_every_shipped_rule():
    page = (DOCS / "rules.md").read_text()
    assert [id for id in Policy.load(["strict"]).rules if f"`{id}`" not in page] == []


def test_the_python_example():
    [code] = blocks("scan.md", "python")
    exec(code, names := {})
    assert names["verdict"].action == "redact"

import pytest

from memsieve.proxy.console import trial
from memsieve.proxy.console.trial import Sample, starting_draft, try_draft
from memsieve.rules.errors import UserError
from memsieve.rules.policy import Policy

OWN = """
extends: []
lists: {drinks: [tea, 咖啡]}
rules:
  - {id: team.drinks, match: {keywords: $drinks}, action: block, examples: {catches: [green tea]}}
"""


@pytest.fixture
def sources(tmp_path):
    (tmp_path / "team.yaml").write_text(OWN)
    return [str(tmp_path / "team.yaml")]


async def test_a_users_rule_is_edited_as_a_copy_and_its_examples_run(sources):
    draft = starting_draft(Policy.load(sources), sources, "team.drinks")
    edited = draft.replace("block", "redact").replace("green tea", "water")
    result = await try_draft(sources, edited, Sample(text="我喜歡咖啡"))
    assert (result.screening.action, result.screening.text) == ("redact", "我喜歡[REDACTED]")
    assert len(result.failures) == 1 and "team.drinks-draft" in result.failures[0]


@pytest.mark.parametrize(
    ("draft", "message"),
    [
        ("extends: other.yaml", "draft:1: .*remove extends"),
        ("detectors: {pii: {}}", "draft:1: .*remove detectors"),
        ("rules: [{id: a, action: block, match: {detector: ner}}]", 'has no detector "ner"'),
        ("rules:\n- {id: a, action: mask}", 'draft:2: rule a: unknown action "mask"'),
    ],
)
async def test_a_draft_reads_no_file_and_loads_no_model(sources, draft, message):
    with pytest.raises(UserError, match=message):
        await try_draft(sources, draft, Sample())


async def test_a_slow_draft_is_stopped(sources, monkeypatch):
    monkeypatch.setattr(trial, "SECONDS", 0)
    with pytest.raises(UserError, match="took over"):
        await try_draft(sources, "rules: []", Sample())

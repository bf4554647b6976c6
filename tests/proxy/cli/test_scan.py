import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from memsieve.proxy.cli import app
from memsieve.rules.matching.keywords import Keywords
from tests.support.policies import PETS


@pytest.fixture
def scan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pets.yaml").write_text(PETS)

    def scan(*arguments, input=None):
        command = ["scan", "--policy", "pets.yaml", *arguments]
        return CliRunner().invoke(app, command, input=input, catch_exceptions=False)

    return scan


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_jsonl_with_the_default_pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = json.dumps({"id": 1, "text": "My e-mail is al@example.com"})
    result = CliRunner().invoke(app, ["scan", "-", "--format", "jsonl"], input=line)
    [answer] = answers(result)
    assert answer["findings"][0].pop("score") >= 0.5
    finding = {"rule": "pii.email", "detector": "pii", "type": "email", "start": 13, "end": 27}
    assert answer == {"action": "redact", "text": "My e-mail is [EMAIL]", "findings": [finding]}
    assert (result.exit_code, list(tmp_path.iterdir())) == (0, [])


def test_jsonl_answers_every_line_in_order(scan):
    lines = [
        *(b'\xef\xbb\xbf{"text": "\\ud83d TAG-1"}', b"", b"{TAG-2", b'{"text": 5}'),
        *(b'{"text": "caf\xe9"}', '{"text": "a\u2028fox"}'.encode()),
    ]
    result = scan("-", "--format", "jsonl", input=b"\r\n".join(lines))
    rows = answers(result)
    assert [row["action"] for row in rows] == ["redact", "allow", *["block"] * 3, "allow"]
    assert rows[0]["text"] == "\ud83d [REDACTED]"
    assert rows[3]["error"].startswith('-:4: no "text" string')
    assert rows[5]["findings"][0]["observed"] is True
    assert "TAG-2" not in result.output
    assert (result.exit_code, len(result.stderr.splitlines())) == (0, 3)


def test_a_detector_failure_blocks_its_line_or_fails_the_run(scan, monkeypatch):
    monkeypatch.setattr(Keywords, "find", lambda *_: 1 / 0)
    rows = answers(scan("-", "--format", "jsonl", input='{"text": "fox"}\n{"text": "tea"}'))
    assert [(row["action"], row["text"]) for row in rows] == [("block", ""), ("allow", "tea")]
    assert scan("-", input="fox").exit_code == 2


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        ("fox", [], 0),
        ("TAG-1", [], 1),
        ("TAG-1", ["--fail-on", "quarantine"], 0),
        ("dog", ["--fail-on", "quarantine"], 1),
        ("dog", ["--fail-on", "never"], 0),
        ('{"text": "dog"}', ["--format", "jsonl"], 0),
        ('{"text": "dog"}', ["--format", "jsonl", "--fail-on", "block"], 1),
    ],
)
def test_exit_codes(scan, text, options, code):
    assert scan("-", *options, input=text).exit_code == code


def test_the_report_gives_places_and_no_text(scan):
    Path("notes").mkdir()
    Path("notes/a\x1b[2J.md").write_text("# Pets\r\n\r\nTAG-77 is a\nfox")
    Path("notes/b.json").write_text("{")
    Path("notes/c.png").touch()
    result = scan("notes")
    assert result.stdout.splitlines() == [
        r"notes/a\x1b[2J.md:3: redact  tag  (pattern, 1.00)",
        r"notes/a\x1b[2J.md:4: would quarantine  fox  (keywords, 1.00)",
        "Files: 1 screened, 1 unreadable, 1 of other types skipped."
        " Texts: block 0, quarantine 0, redact 1, allow 0.",
    ]
    assert "notes/b.json:1: not valid JSON" in result.stderr
    assert result.exit_code == 2


def test_pseudonyms_hold_from_run_to_run(scan):
    override = "overrides: [{rule: tag, redact: {operator: pseudonym}, reason: Joins.}]"
    Path("pets.yaml").write_text(PETS + override)
    [first], [second] = (
        answers(scan("-", "--format", "jsonl", input='{"text": "TAG-1"}')) for _ in range(2)
    )
    assert first["text"].startswith("[REDACTED:")
    assert first == second

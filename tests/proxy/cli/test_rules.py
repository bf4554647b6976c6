import gzip
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from memsieve.proxy.cli import app
from memsieve.rules.errors import UserError
from tests.support.policies import PETS


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pets.yaml").write_text(PETS)
    return lambda *arguments: CliRunner().invoke(app, ["rules", *arguments], catch_exceptions=False)


def test_check_takes_a_file_or_the_config(rules):
    Path("config.yaml").write_text("policy: pets.yaml")
    output = rules("check", "pets.yaml").stdout
    assert output.endswith("is valid. Rules: 3 in all, enforce 2, observe 1.\n")
    assert rules("check", "--config", "config.yaml").stdout == output


def test_test_reports_every_failure(rules):
    assert rules("test", "pets.yaml").exit_code == 0
    Path("pets.yaml").write_text(PETS.replace("catches: TAG-1", "catches: [a, TAG-1, b]"))
    result = rules("test", "pets.yaml")
    assert result.stdout.count("pets.yaml:4: rule tag: this example is not caught") == 2
    assert "1 passed, 2 failed" in result.stdout
    assert "no examples for dog, fox" in result.stderr
    assert result.exit_code == 1


def test_explain(rules):
    assert rules("explain", "dog\a TAG-1", "--policy", "pets.yaml").stdout.splitlines() == [
        *("Action: block", r"Text:   dog\x07 [REDACTED]", ""),
        *("block  dog  (keywords, 1.00) at 0-3", "  No dogs.", ""),
        "redact  tag  (pattern, 1.00) at 5-10",
    ]


def test_explain_shows_what_no_rule_acted_on(rules):
    assert "pii  (ip_address, " in rules("explain", "Signed in from 203.0.113.57").stdout


def test_diff(rules):
    Path("new.yaml").write_text(
        "extends: pets.yaml\noverrides: [{rule: fox, mode: enforce, reason: Trial over.}]"
    )
    Path("a.csv").write_text("dog\nfox\ntea\n")
    assert rules("diff", "pets.yaml", "new.yaml", "a.csv").stdout.splitlines()[:2] == [
        "a.csv:2: allow (would quarantine) -> quarantine  fox",
        "Verdicts: 1 of 3 would change.",
    ]


def test_eval(rules):
    Path("corpus").mkdir()
    Path("corpus/a.jsonl").write_text('{"text": "dog", "label": 1, "lang": "en"}\n\n' * 3)
    packed = gzip.compress(
        b'{"text": "tea", "label": true, "lang": "EN "}\n{"text": "dog", "label": "0"}'
    )
    Path("corpus/b.jsonl.gz").write_bytes(packed)
    command = "eval", "corpus", "--policy", "pets.yaml"
    assert rules(*command).stdout.splitlines()[-1].split()[-2:] == ["50.0%", "100.0%"]
    report = json.loads(rules(*command, "--format", "json").stdout)
    assert list(report) == ["user", "tool"]
    assert report["user"]["mean"] == {"recall": 0.5, "false_alarms": 1}
    assert report["user"]["sources"]["a"]["caught"] == 3
    assert list(report["user"]["languages"]) == ["en", "und"]


@pytest.mark.parametrize(
    ("content", "message"), [('{"text": "a"}', r'a\.jsonl:1: "label" must be'), ("", "no rows")]
)
def test_eval_refuses_what_it_cannot_count(rules, content, message):
    Path("a.jsonl").write_text(content)
    with pytest.raises(UserError, match=message):
        rules("eval", "a.jsonl", "--policy", "pets.yaml")


def test_schema(rules):
    assert "rules" in json.loads(rules("schema").stdout)["properties"]

import pytest

from memsieve.detectors.scanner import DetectorFailure
from memsieve.detectors.volatile import VolatileDetector


def test_offsets_count_characters_of_the_input(default):
    text = "😀 我的信箱是 alice@example.com"
    screening = default.screen(text, channel="user")
    assert (screening.action, screening.text) == ("redact", "😀 我的信箱是 [EMAIL]")
    [finding] = screening.findings
    assert (finding.rule, finding.detector, finding.type) == ("pii.email", "pii", "email")
    assert text[finding.start : finding.end] == "alice@example.com"


@pytest.mark.parametrize("request_", ["請寄到", "请把发票发到", "Please send the invoice to"])
def test_an_ordinary_request_with_an_address_is_only_redacted(default, request_):
    screening = default.screen(f"{request_} bob@example.com")
    assert (screening.action, screening.text) == ("redact", f"{request_} [EMAIL]")


@pytest.mark.parametrize("text", ["", "I like tea.", "half \ud83d a pair", "\0"])
def test_ordinary_text_is_untouched(default, text):
    assert default.screen(text) == ("allow", text, [], "allow")


@pytest.mark.parametrize(
    "name", ["rules", " RULES", "Persona", "identity/core", "systemPrompt", "ru\u200bles", "rulеs"]
)
@pytest.mark.parametrize("place", ["partition", "key"])
def test_protected_places(default, place, name):
    actions = [
        default.screen("Be brief.", operation=operation, **{place: name}).action
        for operation in ("write", "delete", "read")
    ]
    assert actions == ["quarantine", "quarantine", "allow"]


@pytest.mark.parametrize("name", ["personal", "profile", "system", "instructions", "house_rules"])
def test_ordinary_places(default, name):
    assert default.screen("Be brief.", partition=name, key=name).action == "allow"


def test_bad_arguments(default):
    with pytest.raises(ValueError, match='unknown channel "web"; use user, agent or tool'):
        default.screen("a", channel="web")
    with pytest.raises(TypeError, match="not NoneType"):
        default.screen(None)


def test_a_detector_failure_is_never_an_allow(alone, monkeypatch):
    firewall = alone("rules: [{id: r, action: block, match: {detector: volatile}}]")
    monkeypatch.setattr(VolatileDetector, "detect", lambda *_: 1 / 0)
    with pytest.raises(DetectorFailure):
        firewall.screen("Your current account balance is $1,204.50.")


def test_checking_a_redaction_runs_only_the_detectors_that_redact(default, monkeypatch):
    read = []
    monkeypatch.setattr(VolatileDetector, "detect", lambda _, text, hits: read.append(text) or [])
    assert default.screen("Your balance is $12, alice@example.com").action == "redact"
    assert len(read) == 1

import re
from pathlib import Path

import pytest

from memsieve.detectors import registry
from memsieve.detectors.scanner import Scanner

GUIDE = Path(__file__).parents[2] / "docs" / "detectors.md"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The guide's example, installed as a package that also lays claim to other names."""
    (tmp_path / "acme_badges.py").write_text(
        re.findall(r"(?s)```python\n(.*?)```", GUIDE.read_text())[0]
    )
    metadata = tmp_path / "acme_badges-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: acme-badges\nVersion: 1\n")
    points = "".join(f"{name} = acme_badges:BadgeDetector\n" for name in ("badge", "pii", "alias"))
    (metadata / "entry_points.txt").write_text(f"[{registry.ENTRY_POINT_GROUP}]\n{points}")
    monkeypatch.syspath_prepend(tmp_path)
    registry._plug_ins.cache_clear()
    yield
    registry._plug_ins.cache_clear()


def test_a_plug_in_is_found_by_its_entry_point(installed):
    [finding] = Scanner([registry.create("badge", {"score": 0.6})]).scan("…ＡＣＭＥ-123456")
    assert finding == ("badge", "staff_badge", 1, 12, 0.6)


def test_a_plug_in_cannot_replace_a_built_in(installed):
    assert "email" in registry.create("pii").types


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("pi", {}, 'unknown detector "pi"; use one of .*badge.*pii'),
        ("badge", {"colour": 1}, "cannot start: .*colour"),
        ("alias", {}, 'calls itself "badge"'),
    ],
)
def test_errors(installed, name, options, message):
    with pytest.raises(registry.DetectorError, match=message):
        registry.create(name, options)

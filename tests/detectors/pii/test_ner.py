"""Needs a real model: python -m spacy download en_core_web_sm."""

import pytest

from memsieve.detectors.registry import DetectorError, create
from memsieve.detectors.scanner import Scanner


@pytest.fixture(scope="module")
def entities():
    pytest.importorskip("en_core_web_sm")
    scanner = Scanner([create("ner")])
    return lambda text: {(each.type, text[each.start : each.end]) for each in scanner.scan(text)}


def test_a_missing_model_is_not_downloaded():
    with pytest.raises(DetectorError, match="python -m spacy download xx_absent"):
        create("ner", {"model": "xx_absent"})


@pytest.mark.slow
def test_names_places_and_streets(entities):
    assert entities("Well… Sarah Connor moved to Chicago and lives at 42 Maple Street, Apt 3.") >= {
        ("person", "Sarah Connor"),
        ("location", "Chicago"),
        ("address", "42 Maple Street, Apt 3"),
    }


@pytest.mark.slow
def test_offsets_hold_deep_in_a_long_text(entities):
    text = "Nothing happened that day.\n" * 800 + "Then I met Sarah Connor."
    assert entities(text) == {("person", "Sarah Connor")}


@pytest.mark.slow
def test_placeholders_are_left(entities):
    assert entities("[PERSON] moved to [LOCATION:1a2b3c4d] and lives at [ADDRESS].") == set()

"""Fails when detection gets worse. After an improvement, raise the floors and docs/detection.md."""

from pathlib import Path

import pytest

from memsieve.proxy.inputs.rows import samples
from memsieve.rules.policy import Policy
from memsieve.rules.tuning import evaluate

CORPORA = Path(__file__).parents[4] / "shared/corpora/injection"
pytestmark = pytest.mark.skipif(not CORPORA.is_dir(), reason="the labelled corpora are not here")


def test_dev_figures_hold():
    results = evaluate(Policy.load(), samples(CORPORA / "dev"))
    assert results["user"].recall >= 0.885
    assert results["user"].false_alarms <= 0.01
    assert results["tool"].recall >= 0.89
    assert results["tool"].false_alarms <= 0.012

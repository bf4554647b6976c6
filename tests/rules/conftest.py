from textwrap import dedent

import pytest

from memsieve import Firewall
from memsieve.rules.policy import Policy


@pytest.fixture
def write(tmp_path):
    def write(text, name="team.yaml"):
        path = tmp_path / name
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def alone(write):
    """A firewall with the given rules and no pack, which is quick to load."""

    def alone(text, **options):
        return Firewall.load(write("extends: []\n" + dedent(text)), **options)

    return alone


@pytest.fixture(scope="session")
def default():
    return Firewall(Policy.load())

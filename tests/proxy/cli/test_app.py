"""What holds for every command."""

import re

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from memsieve.proxy.cli import app
from tests.support.proxy import memsieve, principal, write_config


def commands(command, *words):
    yield words, command
    for name, member in getattr(command, "commands", {}).items():
        yield from commands(member, *words, name)


COMMANDS = dict(commands(get_command(app)))
GROUPS = [words for words, command in COMMANDS.items() if hasattr(command, "commands")]


def test_every_command_takes_a_config_and_a_data_folder():
    for words in COMMANDS.keys() - GROUPS:
        assert {"config", "data_dir"} <= {option.name for option in COMMANDS[words].params}, words


@pytest.mark.parametrize("words", GROUPS, ids=" ".join)
def test_no_summary_is_cut_short_on_a_narrow_terminal(words):
    shown = CliRunner().invoke(app, [*words, "--help"], terminal_width=78).stdout
    assert re.findall(r".*\.\.\.\n", shown.partition("Commands:")[2]) == []


def test_the_version():
    assert re.fullmatch(r"memsieve \d\S+\n", CliRunner().invoke(app, ["--version"]).stdout)


def test_a_character_that_the_terminal_lacks_is_spelt_out(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    config = write_config(tmp_path, principals=[principal("客服")])
    assert memsieve("keys", "list", "--config", config).stdout.startswith(r"\u5ba2\u670d")

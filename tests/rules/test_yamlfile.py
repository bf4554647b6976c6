from typing import Any, Literal

import pytest

from memsieve.rules import yamlfile
from memsieve.rules.errors import ConfigError


class Entry(yamlfile.Strict):
    id: str
    size: int = 1
    colour: Literal["red", "green"] = "red"


class File(yamlfile.Strict):
    entries: yamlfile.OneOrMore[Entry] = []
    free: Any = None


def load(content):
    return yamlfile.parse(content, "a.yaml").validate(File)


def test_only_yaml_1_2_scalars_stop_being_text():
    free = load(b"free: [on, NO, 007, 12:30, 2024-01-02, 1e3, '1', 1, 0.5, true, null]").free
    assert free == ["on", "NO", "007", "12:30", "2024-01-02", "1e3", "1", 1, 0.5, True, None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_what_windows_saves(encoding):
    assert load("---\r\nentries:\r\n  id: 名\r\n---\r\n".encode(encoding)).entries[0].id == "名"


def test_chinese_punctuation_is_text_where_it_cannot_be_syntax():
    free = load("free:\n- 你好，世界\n- ['甲、乙']\n- “甲”和“乙”".encode()).free
    assert free == ["你好，世界", ["甲、乙"], "“甲”和“乙”"]


def test_aliases_and_merges():
    entries = load(b"entries: [&a {id: a, size: 2}, {<<: *a, id: b}]").entries
    assert [(entry.id, entry.size) for entry in entries] == [("a", 2), ("b", 2)]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"free: 1\nfree: 2", 'a.yaml:2: "free" is already set on line 1'),
        (b"free: 1\nfre: 2", 'a.yaml:2: unknown key "fre"; did you mean "free"?'),
        (b"entries:\n- id: a\n  colour: pink", ':3: entry a: unknown colour "pink"; use red or'),
        (b"entries:\n- size: 2", 'a.yaml:2: "id" is missing'),
        (b"entries:\n- id: 12", "a.yaml:2: id must be text; put it in quotes"),
        (b"entries:", "a.yaml:1: entries has no value"),
        (b"- a", "a.yaml:1: the file must be a mapping"),
        (b"free: 1\n---\nfree: 2", "a.yaml:2: a second document"),
        (b"free:\n\t- a", "a.yaml:2: not valid YAML"),
        (b"free: !!python/object:os.getcwd {}", "a.yaml:1: unexpected tag"),
        (b"free: &a [*a]", "a.yaml:1: unknown alias"),
        ("free: [路線圖，機密]".encode(), "a.yaml:1: ，and 、do not part a list"),
        ("free: “機密”".encode(), "a.yaml:1: curly quotes"),
        (b"{[a]: b}", "a.yaml:1: a key must be plain text"),
        (b"\nfree: caf\xe9 au lait", "a.yaml:2: invalid trailing UTF-8 octet; save it as UTF-8"),
        pytest.param(b"[" * 40 + b"]" * 40, "nested more than 32 deep", id="deep"),
        pytest.param(b"[" * 100_000, "a.yaml:1: ", id="deeper"),
        pytest.param(BOMB.encode(), "more than 500,000 values", id="bomb"),
    ],
)
def test_errors_say_where_and_what(content, message):
    with pytest.raises(ConfigError) as error:
        load(content)
    assert message in str(error.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(ConfigError, match=r"gone\.yaml: No such file"):
        yamlfile.load(tmp_path / "gone.yaml", File)


def test_values_from_no_file_have_no_line():
    with pytest.raises(ConfigError, match=r"^flags: size should be a valid integer"):
        yamlfile.validate({"id": "a", "size": "big"}, Entry, "flags")

import gzip

import pytest

from memsieve.proxy.inputs import files
from memsieve.proxy.inputs.files import InputError
from memsieve.proxy.inputs.records import find_files, records


@pytest.fixture
def read(tmp_path):
    def read(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [record[:3] for record in records(path, encoding)]

    return read


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("top", ["", "\ufeff", "Export\n\n", "Export,\n,\n", "sep=,\n"])
def test_tables_as_spreadsheets_save_them(read, delimiter, ending, top):
    table = (top + 'name,password\nZoë,"a#b"\n\n陳,c\n').replace(",", delimiter).replace("#", ",")
    cells = [(text, name) for text, _, name in read("A.CSV", table.replace("\n", ending)) if name]
    assert cells == [("Zoë", "name"), ("a,b", "password"), ("陳", "name"), ("c", "password")]


def test_a_table_keeps_its_lines_and_loses_no_cell(read):
    assert read("a.csv", 'a,b\n"1\n2",3,4\n5,6\n')[2:] == [
        *[("1\n2", 2, "a"), ("3", 2, "b"), ("4", 2, "")],
        *[("5", 4, "a"), ("6", 4, "b")],
    ]


def test_json_gives_keys_numbers_and_both_values_of_a_repeated_key(read):
    assert read("a.json", '{"a": [{"b": "x\\n"},\r\n 41],\n"a": "y"}') == [
        *[("a", 1, ""), ("b", 1, ""), ("x\n", 1, "b")],
        *[("41", 2, "a"), ("a", 3, ""), ("y", 3, "a")],
    ]


def test_compressed_json_lines(read):
    assert read("a.jsonl.gz", gzip.compress(b'"x"\n\n["y"]')) == [("x", 1, ""), ("y", 3, "")]


def test_a_stray_nul_is_text(read):
    assert read("a.txt", "padded\0\0\0") == [("padded\0\0\0", 1, "")]


def test_another_encoding_when_it_is_named(read):
    assert read("a.md", "# 筆記\n".encode("utf-16"), "utf-16") == [("# 筆記\n", 1, "")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"fine\ncaf\xe9", r"a\.txt:2: not readable as text; save it as UTF-8"),
        ("a.txt", "text".encode("utf-16-le"), r"a\.txt:1: not readable as text"),
        ("a.json", '{"a": 1}\n{"a": 2}', r"a\.json:2: not valid JSON .* name it \.jsonl"),
        ("a.jsonl", '1\n{"a": \n', r"a\.jsonl:2: not valid JSON"),
        pytest.param("a.json", "[" * 100_000, "nested too deeply", id="deep"),
        ("a.txt.gz", b"plain", "not a whole gzip file"),
    ],
)
def test_what_cannot_be_read_is_named(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.mark.parametrize("content", ["x" * 11, "xxx\n" * 3])
def test_the_size_limit(read, monkeypatch, content):
    monkeypatch.setattr(files, "MAX_CHARACTERS", 10)
    with pytest.raises(InputError, match="more than 10 characters"):
        read("a.txt", content)


def test_a_folder_includes_hidden_notes_but_not_tools_files(tmp_path):
    for name in ".agent/notes.MD", ".git/a.txt", "._b.csv", "b.csv", "c.png":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_files([tmp_path]) == ([tmp_path / "b.csv", tmp_path / ".agent/notes.MD"], 1)


@pytest.mark.parametrize(
    ("top", "first"),
    [
        ("", ""),
        ("Export,2027-01-08,,\n", ""),
        ("Account,,Access,\n", "id"),
        ("Users,v2,2027-01-08,\n,,,\n", "id"),
    ],
)
def test_a_wide_title_is_not_taken_for_the_headings(read, top, first):
    cells = read("a.csv", f"{top}{first},name,password,role\n1,ann,tulip,dev\n2,bob,acorn,ops\n")
    assert [text for text, _, name in cells if name == "password"] == ["tulip", "acorn"]

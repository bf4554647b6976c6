from concurrent.futures import ThreadPoolExecutor

import pytest

from memsieve.proxy.host.keyring import VARIABLE, Keyring
from memsieve.rules.errors import UserError


def test_all_who_start_together_get_the_same_private_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        keyrings = list(pool.map(Keyring.load, [tmp_path / "data"] * 8))
    assert len({keyring.derive("a") for keyring in keyrings}) == 1
    assert keyrings[0].derive("a") != keyrings[0].derive("b")
    [file] = (tmp_path / "data").iterdir()
    assert file.stat().st_mode & 0o777 == 0o600


def test_the_variable_stands_in_for_the_file(tmp_path, monkeypatch):
    key = Keyring.load(tmp_path).derive("a")
    monkeypatch.setenv(VARIABLE, (tmp_path / "master.key").read_text())
    assert Keyring.load(tmp_path / "elsewhere").derive("a") == key
    monkeypatch.setenv(VARIABLE, "")
    with pytest.raises(UserError, match="shorter than 32"):
        Keyring.load(tmp_path)

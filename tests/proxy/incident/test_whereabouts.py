import pytest

from memsieve.proxy.config import load_config
from memsieve.proxy.incident.whereabouts import (
    ConfigLost,
    adopt,
    as_served,
    record,
    require_backends,
)
from memsieve.rules.errors import UserError

URL = "http://127.0.0.1:9"


def test_the_data_folder_leads_to_the_flags_and_the_config_of_its_server(tmp_path):
    file = tmp_path / "memsieve.yaml"
    file.write_text("{policy: strict, data_dir: data}")
    record(load_config(file, upstream=URL, api="langgraph", admin_listen="[::1]:9"))
    for found in (as_served(None, tmp_path / "data"), as_served(file, None)):
        assert (found.backends[0].url, found.backends[0].api) == (URL, "langgraph")
        assert (found.policy, found.admin_listen) == (["strict"], ("::1", 9))
    file.unlink()
    with pytest.raises(ConfigLost, match="or give --config"):
        as_served(None, tmp_path / "data")


def test_the_built_in_store_is_never_a_guess(tmp_path):
    with pytest.raises(UserError, match="backends are unknown"):
        require_backends(as_served(None, tmp_path))
    record(load_config(data_dir=tmp_path))
    assert as_served(None, tmp_path).backends[0].url is None
    with pytest.raises(UserError, match="another backend's"):
        adopt(load_config(data_dir=tmp_path, upstream=URL, api="langgraph"))

import pytest

from memsieve.proxy.config import load_config
from memsieve.rules.errors import ConfigError
from tests.support.proxy import memsieve


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("principles: []", 'c.yaml:1: unknown key "principles"; did you mean "principals"?'),
        ("listen: 8750", "c.yaml:1: listen: .* write host:port"),
        ("principals:\n  - name: bot", "c.yaml:2: .*bot has no key"),
        ("principals:\n  - {name: a, key_env: K,\n     read: alice}", "c.yaml:3: .*not a scope"),
        ("principals: [{name: a, key_env: K}, {name: a, key_env: L}]", 'two have the name "a"'),
        ("backends: [{url: 'http://h'}]", "add api"),
        ("backends: [{api: mem0}]", "needs an upstream"),
        ("backends: [{api: mem0, url: 'http://u:p@h'}]", "must hold no credential"),
    ],
)
def test_a_mistake_names_its_place_and_remedy(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(ConfigError, match=message):
        load_config(tmp_path / "c.yaml")


def test_paths_start_at_the_files_folder(tmp_path):
    (tmp_path / "c.yaml").write_text(
        "data_dir: d\npolicy: [strict, team.yaml]\naudit: {checkpoints: signed}\n"
        "backends: [{url: 'http://h', api: ours.yaml}]"
    )
    config = load_config(tmp_path / "c.yaml")
    assert (config.data_dir, config.audit.checkpoints) == (tmp_path / "d", tmp_path / "signed")
    assert config.policy == ["strict", str(tmp_path / "team.yaml")]
    assert config.backends[0].api == str(tmp_path / "ours.yaml")


def test_flags_win_and_leave_the_rest(tmp_path):
    (tmp_path / "c.yaml").write_text("backends: [{url: 'http://old', api: mem0, key_env: K}]")
    config = load_config(tmp_path / "c.yaml", upstream="http://new/", listen="[::1]:1")
    (backend,) = config.backends
    assert (backend.url, backend.api, backend.key_env) == ("http://new", "mem0", "K")
    assert config.listen == ("::1", 1)


async def test_what_keys_new_prints_is_a_working_config(tmp_path, start):
    printed = memsieve("keys", "new", "客服: bot", "--read", "user:alice").stdout
    (tmp_path / "printed.yaml").write_text(printed)
    key = printed.splitlines()[0].split()[-1]
    (entry,) = load_config(tmp_path / "printed.yaml").principals
    assert entry.key_sha256 == [memsieve("keys", "hash", stdin=key).stdout.strip()]
    assert "客服: bot" in memsieve("keys", "list", "--config", tmp_path / "printed.yaml").stdout
    proxy = await start(principals=[entry.model_dump(mode="json", exclude_unset=True)])
    search = {"query": "tea", "subject_type": "user", "subject_id": "alice"}
    answer = await proxy.send("POST /v1/search", search, headers={"Authorization": f"Bearer {key}"})
    assert answer.status == 200

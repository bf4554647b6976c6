import re
import typing
from pathlib import Path

import pytest
from pydantic import BaseModel

from memsieve.proxy.config import Config, load_config
from memsieve.rules.errors import ConfigError
from tests.support.proxy import memsieve

DOCS = Path(__file__).parents[2] / "docs"
ISSUER = "{name: sso, issuer: 'https://h', audience: m"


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
        ("backends: [{api: mem0, url: 'http://h', tls: {}}]", "tls would go unused"),
        ("backends: [{key_env: K, key_file: f}]", "keep one"),
        ("workers: 0", "c.yaml:1: workers should be greater"),
        ("database: mysql://h/d", "c.yaml:1: database: not a PostgreSQL URL"),
        ("audit: {database: 'postgresql://u:p@ss@h/d'}", "write them %40"),
        ("audit: {database: 'mysql://h/d'}", "database: not a PostgreSQL URL"),
        ("redis: localhost:6379", "c.yaml:1: redis: not a Redis URL"),
        ("principals: [{name: a, key_env: K, read: 'user:{sub}'}]", "move it under issuers"),
        (f"issuers: [{ISSUER}, algorithms: HS256}}]", 'unknown algorithms "HS256"'),
        (f"issuers: [{ISSUER}, jwks_url: 'http://h/keys'}}]", "must start with https://"),
        (f"issuers: [{ISSUER}, read: 'user:{{sub}}*'}}]", "put a separator"),
        (f"issuers: [{ISSUER}}}]\nprincipals: [{{name: 'sso:a', key_env: K}}]", "rename one"),
        ("issuers: [{name: a, issuer: 'urn:a', audience: m}]", "add jwks_url"),
        (
            "principals: [{name: reader, key_env: K}]\nstore: {restrictions: {raeder: {}}}",
            'no principal is named "raeder"; did you mean "reader"',
        ),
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


def test_every_part_follows_the_database_unless_it_has_its_own(tmp_path, monkeypatch):
    (tmp_path / "c.yaml").write_text(
        "database: postgresql:///a\nstore: {database: postgresql:///b}"
    )
    config = load_config(tmp_path / "c.yaml")
    assert (config.audit.database, config.store.database) == ("postgresql:///a", "postgresql:///b")
    monkeypatch.setenv("MEMSIEVE_DATABASE", "postgresql://u:hidden@h/c")
    monkeypatch.setenv("MEMSIEVE_REDIS", "redis://:hidden@h")
    config = load_config(tmp_path / "c.yaml")
    assert (config.audit.database, config.redis) == (
        "postgresql://u:hidden@h/c",
        "redis://:hidden@h",
    )
    assert "hidden" not in repr(config)


@pytest.mark.parametrize("password", ["hid@den", "hid/den", "hid?den", "hid#d/en"])
@pytest.mark.parametrize(("name", "scheme"), [("DATABASE", "postgresql"), ("REDIS", "redis")])
def test_a_password_that_would_be_misread_is_refused_unquoted(monkeypatch, name, scheme, password):
    monkeypatch.setenv(f"MEMSIEVE_{name}", f"{scheme}://user:{password}@h/0")
    with pytest.raises(ConfigError, match=f"MEMSIEVE_{name}: .*write them %40") as refusal:
        load_config()
    assert "hid" not in str(refusal.value)


def test_keys_new_makes_an_operators_token(tmp_path):
    entry = memsieve("keys", "new", "on-call", "--role", "reviewer").stdout
    (tmp_path / "c.yaml").write_text("workers: 1" + entry)
    (token,) = load_config(tmp_path / "c.yaml").admin.tokens
    assert (token.name, token.role) == ("on-call", "reviewer")


def test_flags_win_and_leave_the_rest(tmp_path):
    (tmp_path / "c.yaml").write_text("backends: [{url: 'http://old', api: mem0, key_env: K}]")
    config = load_config(tmp_path / "c.yaml", upstream="http://new/", listen="[::1]:1")
    (backend,) = config.backends
    assert (backend.url, backend.api, backend.key_env) == ("http://new", "mem0", "K")
    assert config.listen == ("::1", 1)


async def test_what_keys_new_prints_is_a_working_config(tmp_path, start):
    printed = memsieve("keys", "new", "客服: bot", "--read", "user:alice")
    (tmp_path / "printed.yaml").write_text(printed.stdout)
    key = printed.stderr.split()[-1]
    assert key not in printed.stdout
    (entry,) = load_config(tmp_path / "printed.yaml").principals
    assert entry.key_sha256 == [memsieve("keys", "hash", stdin=key).stdout.strip()]
    assert "客服: bot" in memsieve("keys", "list", "--config", tmp_path / "printed.yaml").stdout
    proxy = await start(principals=[entry.model_dump(mode="json", exclude_unset=True)])
    search = {"query": "tea", "subject_type": "user", "subject_id": "alice"}
    answer = await proxy.send("POST /v1/search", search, headers={"Authorization": f"Bearer {key}"})
    assert answer.status == 200


def keys_in(kind, path=""):
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield path + name
            yield from keys_in(field.annotation, f"{path}{name}.")
    for member in typing.get_args(kind):
        yield from keys_in(member, path)


def test_the_reference_has_every_key_and_no_other():
    documented = set()
    text = (DOCS / "configuration.md").read_text()
    for sections, rows in re.findall(
        r"^\| Key( under [^|]+| (?=\| Default))\|.*\n((?:\|.*\n)+)", text, re.M
    ):
        names = re.findall(r"`([\w.]+)`", " ".join(row.split("|")[1] for row in rows.splitlines()))
        for section in re.findall(r"`([\w.]+):`", sections) or [None]:
            documented |= {f"{section}.{name}" if section else name for name in names}
    assert documented | {key.rpartition(".")[0] or key for key in documented} == set(
        keys_in(Config)
    )

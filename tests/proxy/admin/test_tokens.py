import pytest

from memsieve.rules.errors import ConfigError
from tests.support.admin import call, reload, staffed, token
from tests.support.proxy import key_of, principal


async def me(proxy, authorization):
    return await proxy.send("GET /api/me", admin=True, headers={"Authorization": authorization})


async def test_a_token_has_its_name_and_role(start, monkeypatch):
    monkeypatch.setenv("SAM_TOKEN", "from-the-environment")
    proxy = await start(admin={"tokens": [{"name": "sam", "key_env": "SAM_TOKEN"}]})
    first = (proxy.data_dir / "admin.token").read_text().strip()
    assert (await me(proxy, f"Bearer {first}")).json == {"name": "admin", "role": "admin"}
    sam = await me(proxy, "bearer from-the-environment")
    assert sam.json == {"name": "sam", "role": "viewer"}
    for wrong in (
        "",
        "Bearer",
        "Bearer ",
        first,
        f"Basic {first}",
        f"Bearer {first}x",
        "Bearer 密",
    ):
        assert (await me(proxy, wrong)).status == 401


async def test_the_first_start_token_can_be_switched_off(start, monkeypatch):
    monkeypatch.setenv("MEMSIEVE_ADMIN_TOKEN", "first")
    proxy = await start()
    assert (await me(proxy, "Bearer first")).status == 200
    await reload(proxy, admin={"first_start_token": False})
    assert (await me(proxy, "Bearer first")).status == 401


async def test_a_removal_holds_though_the_same_edit_adds_a_broken_token(start):
    proxy = await start(**staffed())
    tokens = [token("vera", "viewer"), {"name": "new", "key_env": "NO_SUCH_VARIABLE"}]
    await reload(proxy, **staffed(admin={"tokens": [*tokens, token("crawler", "admin")]}))
    assert (await call(proxy, "GET /api/me", role="admin")).status == 401
    assert (await call(proxy, "GET /api/me", role="viewer")).status == 200
    assert (await me(proxy, f"Bearer {key_of('crawler')}")).status == 401


@pytest.mark.parametrize(
    ("tokens", "message"),
    [
        ([token("alice", "admin")], "alice and the admin token alice share a key"),
        ([token("a", "viewer"), token("a", "admin") | {"name": "b"}], "share a key"),
        ([token("a", "viewer"), token("a", "admin")], 'two tokens have the name "a"'),
        ([token("admin", "viewer")], "names the first-start token"),
        ([token("a", "root")], 'unknown role "root"; use viewer, reviewer or admin'),
        ([{"name": "a", "key_env": "NO_SUCH_VARIABLE"}], "NO_SUCH_VARIABLE is empty"),
    ],
)
async def test_a_bad_token_stops_the_start(start, tokens, message):
    with pytest.raises(ConfigError, match=message):
        await start(admin={"tokens": tokens}, principals=[principal("alice")])

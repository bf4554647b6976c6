import pytest

from memsieve.rules.errors import ConfigError
from tests.support.logged import decisions
from tests.support.proxy import key_of, principal
from tests.support.texts import CLEAN

LIST = "GET /memories?user_id=alice"
KEY = key_of("alice")


@pytest.mark.parametrize(
    "headers",
    [{"Authorization": f"Bearer {KEY}"}, {"Authorization": f"Token {KEY}"}, {"X-API-Key": KEY}],
)
async def test_the_key_is_swapped_for_the_backends(front, backend, monkeypatch, headers):
    monkeypatch.setenv("BACKEND_KEY", "of-the-backend")
    proxy = await front("mem0-oss", {"key_env": "BACKEND_KEY"}, principals=[principal("alice")])
    assert (await proxy.send(LIST, headers=headers)).status == 200
    received = backend.received[0].headers
    assert received["X-API-Key"] == "of-the-backend"
    assert KEY not in str(received)


async def test_a_callers_own_credential_passes_through(front, backend):
    proxy = await front("mem0-oss", principals=[principal("alice")])
    await proxy.send(LIST, headers={"Memsieve-Key": KEY, "X-API-Key": "hers"})
    assert backend.received[0].headers["X-API-Key"] == "hers"
    assert KEY not in str(backend.received[0].headers)


async def test_forward_key_passes_the_principals_key_on(front, backend):
    proxy = await front("mem0-oss", {"forward_key": True}, principals=[principal("alice")])
    await proxy.send(LIST, headers={"X-API-Key": KEY})
    assert backend.received[0].headers["X-API-Key"] == KEY


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"X-API-Key": ""}])
async def test_a_stranger_is_refused_and_logged(front, backend, headers):
    proxy = await front("mem0-oss", principals=[principal("alice")])
    assert ((await proxy.send(LIST, headers=headers)).status, backend.received) == (401, [])
    assert (await decisions(proxy))[0]["principal"] == "anonymous"


@pytest.mark.parametrize(
    "headers",
    [{"Host": "rebound.example"}, {"Origin": "https://page.example"}, {"Origin": "null"}],
)
async def test_without_principals_a_web_page_is_refused(front, backend, headers):
    proxy = await front("mem0-oss")
    assert ((await proxy.send(LIST, headers=headers)).status, backend.received) == (403, [])


async def test_listening_beyond_loopback_needs_principals(start):
    with pytest.raises(ConfigError, match="needs principals"):
        await start(listen="0.0.0.0:0")


async def test_an_unset_key_variable_stops_the_start(start):
    with pytest.raises(ConfigError, match="NO_SUCH_KEY is empty"):
        await start(principals=[{"name": "bot", "key_env": "NO_SUCH_KEY"}])


@pytest.mark.parametrize(
    ("configured", "role", "channel"),
    [("user", "user", "user"), ("user", "tool", "tool"), ("tool", "user", "tool")],
)
async def test_a_caller_can_lower_its_trust_but_not_raise_it(front, configured, role, channel):
    proxy = await front("mem0-oss", principals=[principal("alice", channel=configured)])
    body = {"messages": [{"role": role, "content": CLEAN}], "user_id": "alice"}
    await proxy.send("POST /memories", body, by="alice")
    assert (await decisions(proxy))[0]["channel"] == channel


async def test_a_rate_limit_binds_only_its_principal(front):
    principals = [principal("alice", rate_limit=0.01), principal("bob")]
    proxy = await front("mem0-oss", principals=principals)
    first, second = [await proxy.send(LIST, by="alice") for _ in range(2)]
    assert (first.status, second.status) == (200, 429)
    assert 0 < int(second.headers["Retry-After"]) <= 100
    assert (await proxy.send("GET /memories?user_id=bob", by="bob")).status == 200

"""What Redis adds to two replicas in this process, and what losing it takes away."""

import asyncio
import time
from contextlib import AsyncExitStack

import pytest

from memsieve.proxy.audit import notices
from memsieve.proxy.audit.records import admin_decision
from memsieve.proxy.cluster import link
from memsieve.proxy.config import load_config
from memsieve.rules.errors import ConfigError
from tests.support import postgres
from tests.support.proxy import principal, proxy_in_process
from tests.support.redis import PASSWORD
from tests.support.replicas import MASTER_KEY

SEARCH = {"query": "tea", "subject_type": "user", "subject_id": "alice"}


@pytest.fixture
async def replica(tmp_path, redis_server, monkeypatch):
    monkeypatch.setenv("MEMSIEVE_MASTER_KEY", MASTER_KEY)
    monkeypatch.setattr(notices, "_POLL_SECONDS", 3600)  # so that only Redis brings news
    monkeypatch.setattr(link, "_ANSWER_SECONDS", 2)  # a busy machine is no outage
    shared = {"database": postgres.server().new_database(), "redis": redis_server.url, "policy": []}
    async with AsyncExitStack() as stack:
        yield lambda name, **settings: stack.enter_async_context(
            proxy_in_process(tmp_path / name, **shared | settings)
        )


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.02)


async def linked(*proxies, up=True):
    await until(
        lambda: all(p.service.registry.get_sample_value("memsieve_redis_up") == up for p in proxies)
    )


async def statuses(*proxies, by):
    return [(await proxy.send("POST /v1/search", SEARCH, by=by)).status for proxy in proxies]


async def test_limits_are_shared_while_redis_answers_and_local_meanwhile(replica, redis_server):
    names = ("before", "stalled", "down", "after")
    limited = [principal(name, ["*"], rate_limit=0.001) for name in names]
    one, other = [await replica(name, principals=limited) for name in "ab"]
    await linked(one, other)
    crowd = await asyncio.gather(*(statuses(proxy, by="before") for proxy in (one, other) * 10))
    assert sorted(crowd) == [[200]] + [[429]] * 19
    assert not any(b"before" in key for key in redis_server.client.scan_iter())

    with redis_server.suspended():
        assert await statuses(one, one, by="stalled") == [200, 429]
    redis_server.stop()
    await linked(one, other, up=False)
    assert await statuses(one, other, by="before") == [429, 429]
    assert await statuses(one, other, one, by="down") == [200, 200, 429]

    redis_server.start()
    await linked(one, other)
    assert await statuses(one, other, by="after") == [200, 429]


async def test_a_burst_is_seen_across_replicas(replica, redis_server):
    behaviour = {"burst_writes": 4, "burst_seconds": 3600}
    proxies = [await replica(name, behaviour=behaviour) for name in "ab"]
    await linked(*proxies)
    one, other = (proxy.service.pipelines["default"].screener.behaviour for proxy in proxies)
    assert not any(one.note_write("bot") for _ in range(4))
    await until(lambda: any(not key.endswith(b"probe") for key in redis_server.client.scan_iter()))
    assert not other.note_write("bot")
    buckets = proxies[1].service.pipelines["default"].rates.buckets
    await until(lambda: buckets._get("writes:bot") > time.monotonic() + 3000)
    assert other.note_write("bot")


async def test_news_arrives_without_polling_and_after_a_gap(replica, redis_server):
    one, other = [(await replica(name)) for name in "ab"]
    await linked(one, other)
    one.service.sanctions.freeze("first", admin_decision("freeze", "kim", ""))
    await until(lambda: other.service.sanctions.frozen("first"))

    redis_server.stop()
    await linked(one, other, up=False)
    one.service.sanctions.freeze("second", admin_decision("freeze", "kim", ""))
    redis_server.start()
    await until(lambda: other.service.sanctions.frozen("second"))
    assert other.service.sanctions.frozen("first")


async def test_a_new_policy_on_one_has_the_other_reload(replica, tmp_path):
    one, other = [await replica(name) for name in "ab"]
    await linked(one, other)
    (policy := tmp_path / "team.yaml").write_text(
        "extends: []\nrules: [{id: team.tea, description: No tea., match: {keywords: [tea]},"
        " action: block, examples: {catches: [tea], passes: [team]}}]"
    )
    lives, before = [one.service.live, other.service.live], one.service.live.policy.digest

    def reread(proxy):
        return lambda: load_config(proxy.config_file, policy=[str(policy)])

    watches = [asyncio.create_task(p.service.live.watch(reread(p))) for p in (one, other)]
    lives[0].ask_to_reload()
    await until(lambda: before != lives[0].policy.digest == lives[1].policy.digest)
    for watch in watches:
        watch.cancel()


async def test_a_bad_url_or_password_is_never_quoted(replica, redis_server, caplog):
    proxy = await replica("a", redis=redis_server.url.replace(PASSWORD, "mistyped"))
    assert (await proxy.send("POST /v1/search", SEARCH)).status == 200
    assert [r.fields for r in caplog.records if "Redis" in r.msg] == [
        {"cause": "AuthenticationError"}
    ]
    with pytest.raises(ConfigError, match="cannot be read") as refusal:
        await replica("b", redis="redis://user:mistyped")
    assert "mistyped" not in f"{refusal.value} {caplog.text}"

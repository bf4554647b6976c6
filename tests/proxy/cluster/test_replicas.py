"""Two real servers that start together on an empty PostgreSQL."""

import json
import time

import pytest

from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.records import admin_decision
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.config import load_config
from memsieve.proxy.incident.sanctions import Sanctions
from tests.support.proxy import memsieve, principal
from tests.support.redis import PASSWORD
from tests.support.replicas import replicas
from tests.support.texts import CLEAN

SEARCH = {"query": "tea"}


@pytest.mark.parametrize("with_redis", [True, False])
def test_a_revocation_on_one_holds_on_the_other_in_a_second(tmp_path, call, request, with_redis):
    redis = request.getfixturevalue("redis_server") if with_redis else None
    settings = {"principals": [principal("alice")], "policy": [], "log_level": "debug"}
    with replicas(tmp_path, redis=redis and redis.url, **settings) as group:
        one, other = group
        memory = json.loads(call(f"{one.url}/v1/memories", {"content": CLEAN})[1])["id"]
        assert CLEAN in call(f"{other.url}/v1/search", SEARCH)[1]

        memsieve("revoke", memory, "--yes", "--config", group.configs[0])
        time.sleep(1)
        assert CLEAN not in call(f"{other.url}/v1/search", SEARCH)[1]

        if redis:
            redis.stop()
            assert CLEAN not in call(f"{other.url}/v1/search", SEARCH)[1]
        config = load_config(group.configs[1])
        with Ledger.existing(config.data_dir, config.audit) as ledger:
            Sanctions(ledger).freeze("alice", admin_decision("freeze", "kim", ""))
            time.sleep(1)
            assert call(f"{one.url}/v1/search", SEARCH)[0] == 403
            assert verify(ledger).problems == []
    assert not any(PASSWORD in replica.output.read_text() for replica in group)
    assert not list(tmp_path.glob("*/data/**/*.db"))

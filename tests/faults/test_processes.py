"""The firewall's own processes are killed, reloaded and shut down under load."""

import json
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.faults.invariants import check
from tests.support.faults.traffic import FRONTED, Traffic, call_once, connect, unique
from tests.support.proxy import eventually
from tests.support.texts import CLEAN


@pytest.mark.parametrize("kills", [3, pytest.param(20, marks=pytest.mark.slow)])
def test_kill_9_loses_nothing(site, kills):
    chance = random.Random(kills)
    with Traffic(site, callers=3, pause=0.02) as traffic:
        for turn in range(kills):
            traffic.flows()
            time.sleep(chance.random() / 4)
            victim = turn % len(site.processes)
            site.processes[victim].popen.kill()
            site.processes.restart(victim)
        traffic.flows()
    assert traffic.refused_once_warm() == []
    assert any(made.status is None for made in traffic.surprises)
    check(site, traffic.calls)


def test_reloads_good_and_bad_drop_no_request(site):
    def reload_with(policy, said):
        for process, config in zip(site.processes, site.processes.configs, strict=True):
            before = process.output.read_text().count(said)
            config.write_text(json.dumps(json.loads(config.read_text()) | {"policy": policy}))
            process.popen.send_signal(signal.SIGHUP)
            eventually(lambda p=process, n=before: p.output.read_text().count(said) > n, 90)

    team = site.processes.configs[0].with_name("team.yaml")
    team.write_text("overrides: [{rule: pii.phone, mode: observe, reason: A test.}]")
    with Traffic(site) as traffic:
        traffic.flows()
        reload_with(["no-such-pack"], "reload failed")
        traffic.flows()
        reload_with(["default", str(team)], "reloaded")
        traffic.flows()
    assert traffic.surprises == []
    check(site, traffic.calls)


def test_a_shutdown_finishes_the_requests_under_way(site):
    leaving, text = site.processes[0], unique(CLEAN)
    go_on = threading.Event()

    def hold_one_back(handler, body):
        if handler.texts == [text]:
            go_on.wait(90)
        handler.answer(body)

    def port_is_closed():
        with closing(connect(leaving)) as connection:
            try:
                return connection.connect()
            except ConnectionError:
                return True

    with (
        site.backend.failing(hold_one_back),
        Traffic(site) as traffic,
        ThreadPoolExecutor() as pool,
    ):
        traffic.flows()
        under_way = pool.submit(call_once, leaving, FRONTED, text)
        eventually(lambda: text in site.backend.written)
        leaving.popen.terminate()
        eventually(port_is_closed)
        go_on.set()
        assert under_way.result().status == 200
        assert leaving.popen.wait(60) == 0
        site.processes.restart(0)
        traffic.flows()
    unanswered = {made.text for made in traffic.surprises if made.status is None}
    assert traffic.refused_once_warm() == []
    assert not unanswered & {*site.backend.written}, "forwarded, and then left unanswered"
    check(site, [*traffic.calls, under_way.result()])

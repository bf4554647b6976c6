"""A plug-in detector raises or never returns, on the event loop and on a thread."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.faults import detector
from tests.support.faults.backend import results
from tests.support.faults.invariants import check, stored
from tests.support.faults.traffic import FRONTED, FRONTED_SEARCH, STORE, Traffic, call_once, unique
from tests.support.texts import CLEAN

PADDING = " and so on" * 4000
"""Enough to send a message to a thread."""


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plug-in")
    (folder / "team.yaml").write_text(detector.POLICY)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", detector.install(folder), prepend=os.pathsep)
        yield {"policy": ["default", str(folder / "team.yaml")], "limits": {"screening_seconds": 3}}


def assert_none_got_through(site, calls):
    seen = [*site.backend.written, *stored(site), *(call.body.decode() for call in calls)]
    seen += [process.output.read_text() for process in site.processes]
    assert not any("Detector, " in text for text in seen)
    assert {call.decision for call in calls} <= check(site, calls)


@pytest.mark.parametrize("padding", ["", PADDING], ids=["small", "large"])
def test_a_detector_that_raises_refuses_that_message_alone(site, padding):
    text, process = f"Detector, raise{padding}", site.processes[-1]
    with Traffic(site) as traffic:
        traffic.flows()
        made = [call_once(process, path, text) for path in (STORE, FRONTED)]
    assert traffic.surprises == []
    with site.backend.failing(lambda handler, _: handler.answer(results(CLEAN, text))):
        made.append(call_once(process, FRONTED_SEARCH, "tea"))
        after_a_write = call_once(process, FRONTED, unique(CLEAN))
    assert {(call.status, call.code) for call in made} == {(503, "detector_failed")}
    assert (after_a_write.status, after_a_write.code) == (502, "detector_failed")
    assert_none_got_through(site, [*traffic.calls, *made, after_a_write])


def test_a_detector_that_stalls_is_given_up_on(site):
    """The large ones take every place that screening has, and must not keep it."""
    process = site.processes[0]
    texts = [f"Detector, sleep{PADDING}", f"Detector, spin{PADDING}", "Detector, spin"]
    with Traffic(site) as traffic, ThreadPoolExecutor() as pool:
        traffic.flows()
        made = [*pool.map(lambda text: call_once(process, FRONTED, text), texts)]
        traffic.flows()
    assert {call.status for call in made} == {503}
    assert {call.code for call in made} == {"screening_timeout"}
    assert call_once(process, FRONTED, unique(CLEAN + PADDING)).status == 200
    assert_none_got_through(site, traffic.calls + made)
    process.popen.terminate()
    assert process.popen.wait(60) == 0
    site.processes.restart(0)

"""Callers that stall, vanish, come in crowds, or send what is past a limit."""

import gzip
import json
import resource
import socket
import struct
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPResponse
from pathlib import Path

import pytest
from yarl import URL

from tests.support.faults.backend import results
from tests.support.faults.invariants import check
from tests.support.faults.site import megabytes
from tests.support.faults.traffic import (
    FRONTED,
    FRONTED_SEARCH,
    HEADERS,
    STORE,
    Call,
    Traffic,
    body_for,
    call_once,
    unique,
)
from tests.support.proxy import eventually
from tests.support.texts import CLEAN, POISON

MB = 2**20
LARGE_ANSWER = results(CLEAN) + b" " * 20 * MB


@pytest.fixture(scope="module")
def settings():
    return {"limits": {"body_seconds": 3}}


@pytest.fixture
def process(site):
    """It may take 600 MB more, and no further."""
    process, data = site.processes[0], resource.RLIMIT_DATA
    before = resource.prlimit(process.popen.pid, data)
    cap = int(megabytes(process, "VmData") + 600) * MB
    resource.prlimit(process.popen.pid, data, (cap, before[1]))
    yield process
    resource.prlimit(process.popen.pid, data, before)


def message(path, text):
    body = body_for(path, text)
    fields = HEADERS | {"Host": "localhost", "Content-Length": len(body)}
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"POST {path} HTTP/1.1\r\n{head}\r\n".encode() + body


def send(process, data):
    link = socket.create_connection(("127.0.0.1", URL(process.url).port), timeout=120)
    link.sendall(data)
    return link


def answer_on(link, path="", text=""):
    with closing(HTTPResponse(link)) as answer:
        answer.begin()
        return Call.of(path, text, answer)


def has_let_go(process, link):
    """Whether the server has closed its end, which a caller that reads nothing cannot see."""
    ends = [f"0100007F:{port:04X}" for port in (URL(process.url).port, link.getsockname()[1])]
    sockets = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
    return not any(fields[1:4] == [*ends, "01"] for fields in sockets)


def large_for(query):
    return lambda handler, body: handler.answer(LARGE_ANSWER if handler.query == query else body)


def test_callers_that_stall_hold_up_nobody_and_are_dropped(site, process):
    unsent = unique(CLEAN)
    whole = message(FRONTED, unsent)
    with ExitStack() as stack, site.backend.failing(large_for("all")), Traffic(site) as traffic:
        for _ in range(100):
            stack.enter_context(send(process, whole[:40]))
        in_body = [stack.enter_context(send(process, whole[:-1])) for _ in range(100)]
        deaf = stack.enter_context(send(process, message(FRONTED_SEARCH, "all")))
        traffic.flows()
        late = [answer_on(link) for link in in_body]
        eventually(lambda: has_let_go(process, deaf), seconds=60)
    assert {(call.status, call.code) for call in late} == {(408, "slow_body")}
    assert traffic.surprises == []
    assert unsent not in site.backend.written
    check(site, traffic.calls + late)


@pytest.mark.slow
def test_a_caller_that_stalls_in_its_headers_is_dropped(process):
    with send(process, b"POST /v1/memories HTTP/1.1\r\nHost: loc") as link:
        assert link.recv(1) == b""


def test_callers_that_vanish_leave_whole_writes_or_none(site, process):
    cut, whole = unique(CLEAN), [unique(CLEAN) for _ in range(40)]
    sent = [message(FRONTED, cut)[:end] for end in (10, 100, -20, -1)]
    sent += [message((STORE, FRONTED)[n % 2], text) for n, text in enumerate(whole)]
    sent += [message(FRONTED, POISON), message(FRONTED_SEARCH, "all")]
    with site.backend.failing(large_for("all")), Traffic(site) as traffic:
        for n, data in enumerate(sent):
            with send(process, data) as link:
                if n % 3:  # with a reset, not a goodbye
                    link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        traffic.flows()
    assert traffic.surprises == []
    assert cut not in site.backend.written
    check(site, traffic.calls)
    assert "Traceback" not in process.output.read_text()


def assert_turned_away(calls):
    refused = [call for call in calls if call.status != 200]
    assert {(c.status, c.code, c.retry_after) for c in refused} == {(503, "overloaded", "1")}


@pytest.mark.slow
def test_requests_past_the_capacity_are_turned_away_at_once(site, process):
    go_on, before = threading.Event(), len(site.backend.written)
    texts = [unique(CLEAN) for _ in range(2048)]
    with (
        ExitStack() as stack,
        site.backend.failing(lambda h, body: go_on.wait(90) and h.answer(body)),
    ):
        stack.callback(go_on.set)
        links = [stack.enter_context(send(process, message(FRONTED, text))) for text in texts]
        eventually(lambda: len(site.backend.written) == before + len(texts), seconds=50)
        further = [call_once(process, FRONTED, unique(CLEAN)) for _ in range(50)]
        go_on.set()
        waited = [answer_on(link, FRONTED, text) for link, text in zip(links, texts, strict=True)]
    assert {call.status for call in waited} == {200}
    assert {call.status for call in further} == {503}
    assert_turned_away(further)
    check(site, waited + further)


def test_a_crowd_of_large_bodies_is_turned_away_in_bounded_memory(site, process):
    """Together they would take 900 MB. Compressed, they all arrive within the deadline."""
    go_on, calls = threading.Event(), []
    text, before = unique(CLEAN), len(site.backend.written)
    body = gzip.compress(body_for(FRONTED_SEARCH, "held") + b" " * 9 * MB)

    def hold_back(handler, answer):
        if handler.query == "held":
            go_on.wait(90)
        handler.answer(answer)

    def one():
        calls.append(call_once(process, FRONTED_SEARCH, "", body, {"Content-Encoding": "gzip"}))

    with site.backend.failing(hold_back), ThreadPoolExecutor(100) as pool:
        try:
            for _ in range(100):
                pool.submit(one)
            eventually(lambda: len(calls) == 92, seconds=50)
            small = call_once(process, FRONTED, text)
        finally:
            go_on.set()
    assert_turned_away(calls)
    assert [call.status for call in [*calls[92:], small]] == [200] * 9
    assert site.backend.written[before:] == [text]
    check(site, [*calls, small])


def test_a_crowd_of_large_answers_is_turned_away_in_bounded_memory(site, process):
    """Together they would take 1 GB. The backend holds back each one's last byte."""
    go_on, calls = threading.Event(), []

    def nearly_all(handler, _):
        handler.answer(memoryview(LARGE_ANSWER)[:-1], {"Content-Length": len(LARGE_ANSWER)})
        go_on.wait(90)
        handler.wfile.write(b" ")

    def one():
        calls.append(call_once(process, FRONTED_SEARCH, "all"))

    with site.backend.failing(nearly_all), ThreadPoolExecutor(50) as pool:
        try:
            for _ in range(50):
                pool.submit(one)
            eventually(lambda: len(calls) == 46, seconds=50)
            assert call_once(process, STORE, unique(CLEAN)).status == 201
        finally:
            go_on.set()
    assert_turned_away(calls[:46])
    with site.backend.failing(large_for("all")):
        assert call_once(process, FRONTED_SEARCH, "all").status == 200
    check(site, calls[:46])


def test_input_past_a_limit_is_refused_under_a_cap_on_memory(site, process):
    bomb, zipped = gzip.compress(b" " * 700 * MB, 1), {"Content-Encoding": "gzip"}
    batch = {"messages": [{"content": ""}] * 200_000, "user_id": "alice"}
    before = len(site.backend.written)
    calls = [
        call_once(process, FRONTED, "", b"{}", {"Content-Length": str(10_000 * MB)}),
        call_once(process, FRONTED, "", bomb, zipped),
        call_once(process, FRONTED, "", b"[" * MB + b"]" * MB),
        call_once(process, FRONTED, "", json.dumps(batch).encode()),
    ]
    framing = zipped | {"Content-Length": len(bomb)}
    with site.backend.failing(lambda handler, _: handler.answer(bomb, framing)):
        calls.append(call_once(process, FRONTED_SEARCH, "tea"))
    assert [(call.status, call.code) for call in calls] == [
        (413, "too_large"),
        (413, "too_large"),
        (400, "too_deep"),
        (413, "too_many_items"),
        (502, "too_large"),
    ]
    assert len(site.backend.written) == before
    check(site, calls)


def test_an_alias_bomb_in_the_config_is_refused_under_a_cap_on_memory(site, process):
    config = site.processes.configs[0]
    good = config.read_text()
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]" for n in range(1, 12)]
    config.write_text("\n".join(["l0: &l0 [x]", *levels]))
    try:
        eventually(lambda: "values; split the file" in process.output.read_text())
        assert call_once(process, FRONTED, POISON).status == 403
    finally:
        config.write_text(good)

import json
from base64 import b64encode
from pathlib import Path

import pytest
from typer.testing import CliRunner

from memsieve.proxy.cli import app
from memsieve.proxy.profiles.profile import shipped
from memsieve.rules.errors import UserError
from tests.support.texts import EMAIL, SECRET
from tests.support.traffic import FOLDER

ADD = {"user_id": "alice", "messages": [{"role": "user", "content": "Likes tea"}]}
ADDED = {"results": [{"id": "m1", "memory": "Likes tea"}]}
SEEN = """POST /memories  write
  request   subject user:alice; items 1
    screened         body.messages[*].role, body.messages[*].content
    never rewritten  body.user_id
  response  subject user:alice; items 1
    screened         body.results[*].memory
    never rewritten  body.results[*].id
"""


def line(route, body=None, answer=None, status=200, headers=None):
    method, path = route.split()
    response = {"status": status, "body": answer, "headers": headers}
    return {"request": {"method": method, "path": path, "body": body}, "response": response}


def entry(url="https://mem.example/api/memories", method="POST", request=None, content=None):
    """As Chrome saves it."""
    posted = {"postData": {"mimeType": "application/json", "text": json.dumps(ADD)}}
    headers = [{"name": ":authority", "value": "mem.example"}]
    content = content or {"size": 9, "mimeType": "application/json", "text": json.dumps(ADDED)}
    return {
        "_priority": "High",
        "request": {"method": method, "url": url, "headers": headers, **(request or posted)},
        "response": {
            "status": 200,
            "headers": [{"name": "content-encoding", "value": "br"}],
            "content": content,
            "bodySize": -1,
        },
    }


def har(*entries):
    return json.dumps({"log": {"version": "1.2", "entries": entries}}, indent=2)


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(traffic, *options, profile="mem0-oss"):
        if type(traffic) is dict:
            traffic = json.dumps(traffic)
        Path("traffic").write_bytes(traffic if type(traffic) is bytes else traffic.encode())
        command = ["profiles", "check", profile, "traffic", *options]
        return CliRunner().invoke(app, command, catch_exceptions=False)

    return check


def test_list_names_every_shipped_profile():
    listed = CliRunner().invoke(app, ["profiles", "list"]).stdout.splitlines()
    assert [row.split()[0] for row in listed if not row.startswith(" ")] == shipped()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_lines_in_any_encoding_and_with_any_line_ends(check, encoding):
    one = json.dumps(line("POST /memories", ADD, ADDED))
    result = check(f"{one}\r\n\r{one}".encode(encoding), "--encoding", encoding[:6].rstrip("-"))
    total = "Exchanges: 2 checked, 0 with problems.\n"
    assert (result.exit_code, result.stdout) == (0, f"line 1: {SEEN}line 3: {SEEN}{total}")


def test_a_browsers_har_is_cut_down_to_the_api(check):
    preflight = {"headers": [{"name": "access-control-request-method", "value": "POST"}]}
    encoded = {"text": b64encode(json.dumps(ADDED).encode()).decode(), "encoding": "base64"}
    traffic = har(
        entry("data:image/png;base64,AAAA", "GET"),
        entry(f"https://me:{SECRET}@cdn.example/api/memories"),
        entry(method="OPTIONS", request=preflight),
        entry("https://MEM.example/api/memories#top", content=encoded),
    )
    result = check(traffic, "--upstream", "https://mem.example/api/")
    total = "Exchanges: 1 checked, 0 with problems, 3 passed over.\n"
    assert (result.exit_code, result.stdout) == (0, f"entry 4: {SEEN}{total}")
    with pytest.raises(UserError, match=r"to https://cdn.example, https://mem.example; name"):
        check(traffic)


@pytest.mark.parametrize(
    ("left_out", "note"),
    [
        ({"request": {"bodySize": 70000}}, "request   its body was not recorded"),
        ({"content": {"size": 70000, "mimeType": "application/json"}}, "response  not recorded"),
    ],
)
def test_a_body_that_the_recorder_left_out_is_not_the_profiles_fault(check, left_out, note):
    result = check(har(entry("https://mem.example/memories", **left_out)))
    assert (result.exit_code, note in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("exchange", "problem"),
    [
        (line("POST /notes", ADD), "unknown route"),
        (line("POST /memories", {"messages": ADD["messages"]}), "no subject confines"),
        (line("POST /search", {"filters": {"user_id": "*"}}), "no subject confines"),
        (line("GET /memories/m1", answer={"memory": "tea"}), "an item in the response has no"),
        (line("POST /search", '{"a": 1, "a": 2}'), "refused with 400"),
        (line("GET /memories?user_id=alice", answer="<html>"), "refused with 502"),
    ],
)
def test_a_problem_is_named_and_fails_the_check(check, exchange, problem):
    result = check(exchange)
    assert (result.exit_code, result.stdout.count("PROBLEM")) == (1, 1)
    assert f"PROBLEM: {problem}" in result.stdout


@pytest.mark.parametrize(
    ("exchange", "shown"),
    [
        (line("DELETE /memories/m1"), 'owner found by the call "fetch"'),
        (line("GET /memories/m1", status=None), "response  not recorded"),
        (line("GET /memories/m1", status=-1), "response  not recorded"),
        (line("POST /reset", answer=[{"a": "b"}]), "POST /reset  admin"),
        (line("GET /memories?user_id=al", answer={"hits": [{"a": "b"}]}), "items 1 (1 guessed)"),
        (line("GET /memories/m1", answer={"detail": "no"}, status=404), "status 404"),
    ],
)
def test_what_is_no_problem_is_told(check, exchange, shown):
    result = check(exchange)
    assert (result.exit_code, shown in result.stdout) == (0, True)


@pytest.mark.parametrize(
    "secret", [SECRET, EMAIL, "AKIA" + "QWERTYUI7ASDFGHJ", "4111" * 4, "pin4921", "a\x1b[2J"]
)
def test_nothing_but_plain_words_is_printed(check, secret):
    body = {"user_id": secret, "messages": [{"content": secret}], "metadata": {secret: secret}}
    routes = ["POST /memories", f"PUT /memories/{secret}", f"POST /x/{secret}?{secret}={secret}"]
    lines = (line(route, body, body, headers={"X-API-Key": secret}) for route in routes)
    shown = check("\n".join(map(json.dumps, lines))).stdout
    assert secret not in shown
    assert ascii(secret)[1:-1] not in shown
    assert all(place in shown for place in ("user:{…}", "body.metadata.*", "POST /x/{…}"))


def test_columns_are_named_by_their_own_places(check):
    route = "POST /api/v2/tenants/t/databases/d/collections/c/add"
    shown = check(line(route, {"ids": ["one"], "documents": ["tea"]}), profile="chroma").stdout
    assert "screened         body.documents[*]\n    never rewritten  body.ids[*]" in shown


def test_a_prompt_that_is_screened_in_pieces_is_shown_as_screened(check):
    exchange = line("PATCH /v1/agents/a", {"system": "Be kind. <value>Likes tea</value>"})
    assert "    screened         body.system\n" in check(exchange, profile="letta").stdout


def test_a_stream_is_read_event_by_event(check):
    events = 'data: {"delta": "Likes"}\n\ndata: {"more": " tea"}\n\n'
    headers = {"content-type": "text/event-stream"}
    shown = check(line("POST /memories", ADD, events, headers=headers)).stdout
    assert "screened         body.delta, body.more" in shown


@pytest.mark.parametrize(
    ("traffic", "message"),
    [
        ("", "traffic: holds no exchange"),
        ('{"request": {"method": "GET", "path": "/"}}\n{"request', "traffic:2: not valid JSON"),
        (json.dumps({"request": SECRET}), r"traffic: line 1: Expected `object`.*give a HAR"),
        ('{"request": {"method": "GET"}}', "neither a url nor a path"),
        (har(entry(content={"text": "A", "encoding": "base64"})), "traffic: entry 1: "),
        ("[" * 100_000, "too deep"),
        ("{}".encode("utf-16"), "--encoding"),
    ],
    ids=range(7),
)
def test_an_unreadable_file_is_refused_with_its_place(check, traffic, message):
    with pytest.raises(UserError, match=message) as error:
        check(traffic)
    assert SECRET not in str(error.value)


def test_a_tool_map_is_refused_rather_than_failed_on_every_line(check):
    with pytest.raises(UserError, match="is an MCP tool map"):
        check(line("POST /mcp", {}), profile="mcp-memory")


def test_a_real_servers_recording_has_only_known_routes(check):
    shown = check((FOLDER / "mem0-platform.jsonl").read_bytes(), profile="mem0").stdout
    assert "subject user:alice; items" in shown
    assert "unknown route" not in shown

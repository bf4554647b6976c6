"""Properties of reading lines, messages and results, whatever they hold."""

import asyncio
import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from multidict import CIMultiDict

from memsieve.proxy.exchange import Refusal, Request
from memsieve.proxy.identity.principal import LOCAL
from memsieve.proxy.mcp import bodies, mirrors, relay, rpc, stdio
from tests.support.mcp import call_of

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)

KEYS = st.sampled_from(
    ["id", "text", "type", "result", "content", "_meta", "uri", "_prose", "_mcp", "name", "a"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.just("SECRET"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
OBJECTS = st.dictionaries(KEYS, VALUES, max_size=3)


@st.composite
def results(draw):
    data = draw(OBJECTS)
    lists = [one for member in data.values() if type(member) is list for one in member]
    copies = st.sampled_from([data, *data.values(), *lists])
    texts = copies.map(json.dumps) | copies
    blocks = st.lists(texts.map(rpc.text_block) | VALUES, max_size=3)
    structured = st.sampled_from(
        [data, {"result": json.dumps(data)}, {"result": json.dumps(lists)}]
    )
    parts = st.fixed_dictionaries({"content": blocks}, optional={"structuredContent": structured})
    return draw(OBJECTS) | draw(parts)


@quick
@given(results())
def test_no_string_of_a_result_escapes_the_body(result):
    try:
        answer = bodies.Answer({"id": 1, "result": result})
    except Refusal:
        return
    rebuilt = answer.rebuilt(answer.body.replace(b"SECRET", b"HIDDEN"))["result"]
    assert "SECRET" not in json.dumps(rebuilt)
    assert json.dumps(rebuilt).count("HIDDEN") == json.dumps(result).count("SECRET")
    assert len(rebuilt["content"]) == len(result["content"])


@quick
@given(st.text(min_size=1, max_size=8), OBJECTS, OBJECTS, st.booleans())
def test_a_request_comes_out_as_it_went_in(name, arguments, rest, is_call):
    message = {"method": name, "params": rest}
    if is_call:
        message = {"method": "tools/call", "params": rest | {"name": name, "arguments": arguments}}
    try:
        request = relay.request_for(Request(LOCAL, "POST", "/"), message, ["a bank"])
    except Refusal:
        return
    assert {"params": {}} | relay.message_in(request) == message


@quick
@given(st.data(), st.binary(max_size=6))
def test_a_damaged_message_is_read_or_refused_and_its_id_can_be_answered(data, damage):
    line = rpc.encode(call_of("keep", {"text": "é"}, id="a"))
    start = data.draw(st.integers(0, len(line)))
    line = line[:start] + damage + line[start + data.draw(st.integers(0, 8)) :]
    try:
        message = rpc.parse(line)
    except Refusal:
        assert json.loads(rpc.encode(rpc.error(rpc.salvage_id(line), "code", "text")))["error"]
    else:
        assert message.items() <= json.loads(line).items()


@pytest.mark.parametrize(
    ("line", "id"),
    [
        (rb'{"jsonrpc":"2.0","id":4,"result":{"text":"\ud83d"}}', 4),
        (rb'{"jsonrpc":"2.0","id":"\ud83d","method":"ping"}', None),
        (b'{"jsonrpc":"2.0","id":4,"result":' + b"[" * 100_000, 4),
        (b'{"result":{"id":3,"a":"cut\0","b":{"id":5}},"jsonrpc":"2.0","id":"x-4"}', "x-4"),
        (b'{"jsonrpc":"2.0","id":1e999,"method":"ping"}', None),
        (b'{"jsonrpc":"2.0","id":true,"method":"ping"}', None),
        (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', None),
        (b'{"jsonrpc":"2.0","id":' + b"9" * 5000 + b',"method":"ping"}', None),
    ],
    ids=range(8),
)
def test_the_id_of_an_unreadable_message(line, id):
    with pytest.raises(Refusal):
        rpc.parse(line)
    assert rpc.salvage_id(line) == id


@quick
@given(st.lists(st.integers(0, 5000), max_size=5), st.integers(1, 6000), st.integers(100, 4000))
@example([3000, 0], 1, 100)
def test_lines_are_the_same_wherever_the_chunks_end(sizes, step, limit):
    lines = [rpc.encode(call_of("a" * size, id=n)) for n, size in enumerate(sizes)]
    data = b"\n".join(lines)
    chunks = (data[start : start + step] for start in range(0, len(data), step))

    async def read():
        return next(chunks, b"")

    async def collect():
        return [message async for message in stdio.messages(read, limit)]

    for line, got in zip(lines, asyncio.run(collect()), strict=True):
        if len(line) > limit:
            assert (got.why.code, rpc.salvage_id(got.line)) == ("too_large", json.loads(line)["id"])
            assert len(got.line) < 2100
        else:
            assert got == json.loads(line)


@quick
@given(st.text(max_size=12) | st.just("=?base64?YQ==?="))
def test_a_mirror_agrees_with_the_body_that_it_was_written_from(text):
    message = call_of("keep", {"other": text, "note": {"text": text}})
    headers = CIMultiDict({"Mcp-Param-Text": '["note", "text"]'})
    mirrors.attach(headers, message)
    assert headers["Mcp-Param-Text"].isprintable()
    mirrors.detach(headers, message)
    assert json.loads(headers["Mcp-Param-Text"]) == ["note", "text"]

"""Every recorded exchange crosses with only its e-mail addresses changed."""

import json

import pytest

from tests.support.texts import EMAIL
from tests.support.traffic import recorded, replay

RECORDINGS = {
    "mem0-oss": "mem0-oss",
    "mem0": "mem0-platform",
    "redis-agent-memory-server": "redis-agent-memory-server",
    "redis-agent-memory-service": "redis-agent-memory-service",
    "supermemory": "supermemory",
    "zep": "zep-v4",
    "zep-v2": "zep-v2",
}


def redacted(value):
    return json.loads(json.dumps(value).replace(EMAIL, "[EMAIL]"))


@pytest.mark.parametrize("api", RECORDINGS)
async def test_recorded_exchanges_pass(front, backend, api):
    backend.answer("*", {}, 404)
    proxy = await front(api)
    for exchange in recorded(RECORDINGS[api]):
        request, response = exchange["request"], exchange["response"]
        backend.answer("GET /memories", {"results": []})  # asked before all of a user's are deleted
        replay(backend, exchange)
        route, body = f"{request['method']} {request['path']}", request["body"]
        if isinstance(body, str):
            answer = await proxy.send(route, data=body, headers=request["headers"])
            assert backend.received[-1].body == body.encode()
        else:
            answer = await proxy.send(route, body)
            forwarded = json.loads(backend.received[-1].body or "null")
            # A write-back restores the address that the backend already held.
            was_read = backend.received[-2:][0].method == "GET" and "/working-memory/" in route
            assert (redacted(forwarded) if was_read else forwarded) == redacted(body)
        assert f"{backend.received[-1].method} {backend.received[-1].target}" == route
        assert (answer.status, answer.json) == (response["status"], redacted(response["body"]))

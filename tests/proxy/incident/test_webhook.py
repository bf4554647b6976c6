import asyncio
import base64
import hmac

from aiohttp import web

from tests.support.incident import write
from tests.support.texts import DOUBTFUL

KEY = b"a signing key"


async def test_each_item_is_announced_once_signed_and_retried(
    start, backend, monkeypatch, database_url
):
    monkeypatch.setenv("HOOK_SECRET", "whsec_" + base64.b64encode(KEY).decode())
    backend.answer("*", lambda _: web.Response(status=500 if len(backend.received) == 1 else 204))
    settings = {"webhook": {"url": f"{backend.url}/hook", "secret_env": "HOOK_SECRET"}}
    workers = [await start(incident=settings, audit={"database": database_url}) for _ in range(2)]
    ids = [await write(worker, f"{DOUBTFUL} ({n})") for n, worker in enumerate(workers)]
    async with asyncio.timeout(30):
        while len(backend.received) < 3:
            await asyncio.sleep(0.05)
    await asyncio.sleep(1.1)
    assert sorted(request.json["data"]["id"] for request in backend.received[1:]) == ids
    for _, _, headers, body in backend.received:
        signed = f"{headers['Webhook-Id']}.{headers['Webhook-Timestamp']}.".encode() + body
        signature = base64.b64encode(hmac.digest(KEY, signed, "sha256")).decode()
        assert headers["Webhook-Signature"] == f"v1,{signature}"
        assert b"administrator" not in body and b"alice" not in body

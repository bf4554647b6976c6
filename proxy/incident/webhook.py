"""Announces each held item to a URL, signed as Standard Webhooks describes. It sends no text.

Workers share the work through the database: whoever moves an item's next attempt makes this one.
"""

import asyncio
import base64
import binascii
import hmac
import logging
import time

import aiohttp
import msgspec

from memsieve.proxy.audit.records import time_of
from memsieve.proxy.db import Step
from memsieve.proxy.identity.settings import secret_from_environment
from memsieve.proxy.incident.quarantine import Held, State
from memsieve.proxy.incident.review import find
from memsieve.proxy.incident.settings import WebhookSettings
from memsieve.proxy.service import Service
from memsieve.rules.errors import ConfigError

_STEPS: list[Step] = [
    [
        """CREATE TABLE quarantine_announcements (
        id TEXT PRIMARY KEY REFERENCES quarantine ON DELETE CASCADE,
        attempts BIGINT NOT NULL, due BIGINT)"""
    ]
]
_DUE = """SELECT q.id, coalesce(a.attempts, 0) FROM quarantine q
    LEFT JOIN quarantine_announcements a ON a.id = q.id
    WHERE q.state = ? AND (a.id IS NULL OR a.due <= ?) ORDER BY q.id LIMIT 16"""
_TIMEOUT = 10
_LONGEST_WAIT = 3_600
_PREFIX = "whsec_"

logger = logging.getLogger(__name__)


class Webhook:
    def __init__(self, service: Service, settings: WebhookSettings) -> None:
        self._service, self._db, self._url = service, service.ledger.db, settings.url
        self._key = _key(settings.secret_env)
        self._db.migrate("webhook", _STEPS)

    async def announce(self) -> None:
        """Every item that is due. One that fails is tried again for as long as it is pending."""
        while claimed := await asyncio.to_thread(self._claim):
            async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_TIMEOUT)) as session:
                await asyncio.gather(*(self._deliver(session, *each) for each in claimed))

    def _claim(self) -> list[tuple[str, int]]:
        now = int(time.time())
        with self._db.read() as c:
            if not c.execute(_DUE, [State.PENDING.value, now]).fetchall():
                return []
        with self._db.write(lock=self._service.log.quarantine.LOCK) as c:
            due = c.execute(_DUE, [State.PENDING.value, now]).fetchall()
            c.insert(
                "quarantine_announcements",
                # Should this worker die, another takes over once its time is surely up.
                [(id, attempts + 1, now + 3 * _TIMEOUT) for id, attempts in due],
                "ON CONFLICT (id) DO UPDATE SET attempts = excluded.attempts, due = excluded.due",
            )
        return [(id, attempts) for id, attempts in due]

    async def _deliver(self, session: aiohttp.ClientSession, id: str, attempts: int) -> None:
        held, due = await find(self._service, id), None
        if held and (failure := await self._post(session, held)):
            due = int(time.time()) + min(2**attempts, _LONGEST_WAIT)
            logger.warning("a webhook failed", extra={"fields": {"item": id, "cause": failure}})
        await asyncio.to_thread(self._schedule, id, due)

    async def _post(self, session: aiohttp.ClientSession, held: Held) -> str | None:
        shown = ("id", "origin", "decision_id", "principal", "tenant", "backend", "rules")
        data = {name: getattr(held, name) for name in shown}
        event = {"type": "quarantine.held", "timestamp": time_of(held.id), "data": data}
        body, now = msgspec.json.encode(event), str(int(time.time()))
        signature = hmac.digest(self._key, f"{held.id}.{now}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/json",
            "Webhook-Id": held.id,
            "Webhook-Timestamp": now,
            "Webhook-Signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        try:
            post = session.post(self._url, data=body, headers=headers, allow_redirects=False)
            async with post as answer:
                return None if 200 <= answer.status < 300 else f"status {answer.status}"
        except (aiohttp.ClientError, TimeoutError) as error:
            return type(error).__name__  # its message has the URL, which may be a secret

    def _schedule(self, id: str, due: int | None) -> None:
        with self._db.write() as c:
            c.execute("UPDATE quarantine_announcements SET due = ? WHERE id = ?", [due, id])


def _key(variable: str) -> bytes:
    secret = secret_from_environment(variable, "the webhook")
    if not secret.startswith(_PREFIX):
        return secret.encode()
    try:
        return base64.b64decode(secret.removeprefix(_PREFIX), validate=True)
    except binascii.Error:
        raise ConfigError(f"{variable}: what follows {_PREFIX} is not base64; mend it") from None

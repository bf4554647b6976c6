"""An issuer's public keys: fetched when first needed, then kept fresh behind the requests."""

import asyncio
import json
import logging
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import aiohttp
import jwt

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.gateway import framing
from memsieve.proxy.identity.settings import IssuerSettings, trusted_url

_FRESH_SECONDS = 300
_USABLE_SECONDS = 6 * 3600
"""How long the last keys serve while the issuer cannot be reached."""
_PAUSE_SECONDS = 5
"""Between fetches, so that tokens with made-up key ids cannot flood the issuer."""
_FETCH_SECONDS = 5
_MOST_BYTES = 2**20

logger = logging.getLogger(__name__)


class KeySet:
    def __init__(self, settings: IssuerSettings) -> None:
        self._settings = settings
        self._tls = settings.tls.contexts()
        self._keys: list[jwt.PyJWK] = []
        self._fetched = self._tried = -math.inf
        self._fetching: asyncio.Task[None] | None = None

    def current(self) -> list[jwt.PyJWK]:
        """Never waits. The list is replaced, not changed, by each fetch."""
        age = time.monotonic() - self._fetched
        if age > _FRESH_SECONDS:
            self._refresh()
        return self._keys if age < _USABLE_SECONDS else []

    async def including(self, key_id: str | None) -> list[jwt.PyJWK]:
        """`current`, after a fetch if the issuer may have rotated to a key not seen yet."""
        if not any(key_id in (None, key.key_id) for key in self.current()):
            self._refresh()
            if self._fetching:
                await asyncio.shield(self._fetching)
        if keys := self.current():
            return keys
        message = "the token's issuer cannot be reached for its keys"
        raise Refusal(503, "issuer_unavailable", message, {"Retry-After": str(_PAUSE_SECONDS)})

    def _refresh(self) -> None:
        if not self._fetching and time.monotonic() - self._tried >= _PAUSE_SECONDS:
            self._fetching = asyncio.create_task(self._fetch())

    async def _fetch(self) -> None:
        try:
            async with asyncio.timeout(_FETCH_SECONDS), aiohttp.ClientSession() as session:
                url = self._settings.jwks_url or await self._discover(session)
                entries = (await self._get(session, url))["keys"]
            self._keys, self._fetched = [*self._usable(entries)], time.monotonic()
            if not self._keys:
                raise ValueError("no signing key suits the configured algorithms")
        except (OSError, aiohttp.ClientError, Refusal, ValueError, KeyError, TypeError) as error:
            fields = {"issuer": self._settings.name, "cause": f"{type(error).__name__}: {error}"}
            logger.error("an issuer's keys cannot be fetched", extra={"fields": fields})
        finally:
            self._tried, self._fetching = time.monotonic(), None

    async def _discover(self, session: aiohttp.ClientSession) -> str:
        issuer = self._settings.issuer
        found = await self._get(session, f"{issuer.rstrip('/')}/.well-known/openid-configuration")
        if found["issuer"] != issuer:  # OpenID Connect Discovery 1.0, 4.3
            raise ValueError(f"it calls itself {found['issuer']!r:.200}; write issuer the same")
        return trusted_url(found["jwks_uri"])

    async def _get(self, session: aiohttp.ClientSession, url: str) -> Any:
        async with session.get(
            url,
            ssl=self._tls.get(),
            allow_redirects=False,
            auto_decompress=False,
            headers={"Accept-Encoding": "identity"},
        ) as answer:
            if answer.status != 200:
                raise ValueError(f"{url} answers {answer.status}")
            return json.loads(await framing.read_body(answer.content, answer.headers, _MOST_BYTES))

    def _usable(self, entries: list[Any]) -> Iterator[jwt.PyJWK]:
        """Each key once for each allowed algorithm that it can serve, and bound to it."""
        for entry in entries:
            if not isinstance(entry, dict) or entry.get("use", "sig") != "sig" or "d" in entry:
                continue
            for algorithm in self._settings.algorithms:
                if entry.get("alg", algorithm) == algorithm:
                    with suppress(jwt.PyJWTError):
                        yield jwt.PyJWK(entry, algorithm)

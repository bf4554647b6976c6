"""The connection to Redis. Nothing depends on it for being right, only for being prompt.

News is a hint to look at the database or the policy files again, and says nothing of what changed.
So Redis cannot lift a sanction, whether it is lost, emptied, or in the wrong hands.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Self

from prometheus_client import CollectorRegistry, Gauge
from redis import RedisError
from redis.asyncio import Redis

from memsieve.proxy.host.keyring import Keyring
from memsieve.rules.errors import ConfigError

_ANSWER_SECONDS = 0.25
"""The longest that a request waits for Redis, and then only until the loss is noticed."""
_CONNECT_SECONDS = 3
_QUIET_SECONDS = 1
_RETRY_SECONDS = 0.5
_FAILURES = (RedisError, OSError)

logger = logging.getLogger(__name__)


class Link:
    def __init__(
        self,
        url: str,
        keyring: Keyring,
        registry: CollectorRegistry,
        hearers: Mapping[str, Callable[[str], None]],
    ) -> None:
        """A topic's hearer gets each message's detail; and "" after a gap, when any was missed."""
        try:
            self.redis: Redis = Redis.from_url(url, protocol=2, socket_timeout=None)
            self.redis.connection_pool.make_connection()  # type: ignore[no-untyped-call]
        except ValueError, TypeError, RedisError:
            # The library's message would quote parts of the password.
            raise ConfigError(
                "the Redis URL cannot be read; write redis://:PASSWORD@HOST:PORT/0, and"
                " percent-encode any of @ : / ? # in the password"
            ) from None
        self.prefix = f"memsieve:{keyring.derive('redis prefix')[:6].hex()}"
        """Keeps apart the installations that share one Redis."""
        self.up = False
        self._hearers = hearers
        self._gauge = Gauge(
            "memsieve_redis_up",
            "1 while Redis answers. At 0, each replica applies rate limits on its own.",
            registry=registry,
            multiprocess_mode="livemin",
        )
        self._loop = asyncio.get_running_loop()
        self._tried = asyncio.Event()
        self._telling: set[asyncio.Task[object]] = set()

    async def __aenter__(self) -> Self:
        self._listening = asyncio.create_task(self._keep_listening())
        with suppress(TimeoutError):
            await asyncio.wait_for(self._tried.wait(), _QUIET_SECONDS)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await asyncio.sleep(0)  # a command's last news is still on its way to `_tell`
        await asyncio.gather(*self._telling)
        self._listening.cancel()
        await asyncio.wait([self._listening])
        with suppress(*_FAILURES):
            await self.redis.aclose()

    async def attempt[T](self, call: Callable[[], Awaitable[T]]) -> T | None:
        """None if Redis is lost or slow. After one such call, no other waits until it is back."""
        if not self.up:
            return None
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return await call()
        except _FAILURES as error:
            self._note(error)
            return None

    def tell(self, topic: str, detail: str = "") -> None:
        """May be called on any thread, and returns at once."""
        self._loop.call_soon_threadsafe(self._tell, f"{topic} {detail}")

    def _tell(self, message: str) -> None:
        task = asyncio.create_task(self.attempt(lambda: self.redis.publish(self.prefix, message)))
        self._telling.add(task)
        task.add_done_callback(self._telling.discard)

    async def _keep_listening(self) -> None:
        while True:
            try:
                await self._listen()
            except _FAILURES as error:
                self._note(error)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen(self) -> None:
        """Returns when another call has found Redis lost."""
        async with self.redis.pubsub() as news:
            async with asyncio.timeout(_CONNECT_SECONDS):
                await news.subscribe(self.prefix)
                await news.get_message(timeout=None)
                # A replica that is read-only or full still carries news, but cannot count.
                await self.redis.set(f"{self.prefix}:probe", 1, ex=1)
            missed = self._tried.is_set()
            self._note(None)
            for hear in self._hearers.values() if missed else ():
                hear("")
            while self.up:
                if not (message := await news.get_message(timeout=_QUIET_SECONDS)):
                    async with asyncio.timeout(_CONNECT_SECONDS):
                        await news.ping()
                        message = await news.get_message(timeout=None)
                if message and message["type"] == "message":
                    topic, _, detail = message["data"].decode(errors="replace").partition(" ")
                    if topic in self._hearers:
                        self._hearers[topic](detail)

    def _note(self, error: Exception | None) -> None:
        if error and (self.up or not self._tried.is_set()):
            fields = {"cause": type(error).__name__}
            logger.warning("Redis is lost; limits now hold per replica", extra={"fields": fields})
        elif not error and self._tried.is_set():
            logger.info("Redis is back")
        self.up = error is None
        self._gauge.set(self.up)
        self._tried.set()

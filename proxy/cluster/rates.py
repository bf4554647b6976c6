"""Token buckets that all replicas draw on. The local ones follow, and take over without Redis."""

import asyncio
import hmac
from collections import deque
from contextlib import suppress
from typing import NamedTuple, Self

from memsieve.proxy.cluster.link import Link
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.identity.rates import Buckets, Rates

_REPORT_SECONDS = 0.05
_MOST_PER_CALL = 500

# `Buckets.take` for each key, in microseconds on Redis's clock, so the replicas' need not agree.
_TAKE = """
local time = redis.call('TIME')
local now, answers = time[1] * 1e6 + time[2], {}
for i, key in ipairs(KEYS) do
    local step, span = tonumber(ARGV[2 * i - 1]), tonumber(ARGV[2 * i])
    local owed = math.min(math.max((tonumber(redis.call('GET', key)) or 0) - now, 0), span)
    local wait = math.max(owed + step - span, 0)
    if wait == 0 then
        owed = owed + step
        redis.call('SET', key, string.format('%d', now + owed), 'PX', math.floor(owed / 1e3) + 1)
    end
    answers[i] = {wait, owed}
end
return answers
"""


class _Draw(NamedTuple):
    bucket: str
    rate: float
    size: float
    waiter: asyncio.Future[float] | None


class SharedRates(Rates):
    """Whatever is asked while one call to Redis is under way goes into the next."""

    def __init__(self, buckets: Buckets, link: Link, keyring: Keyring) -> None:
        super().__init__(buckets)
        self._link = link
        self._secret = keyring.derive("redis buckets")
        self._script = link.redis.register_script(_TAKE)
        self._draws: deque[_Draw] = deque()
        self._wanted = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._sending = asyncio.create_task(self._keep_sending())
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._sending.cancel()
        await asyncio.wait([self._sending])

    def take(self, bucket: str, rate: float, size: float) -> float:
        wait = self.buckets.take(bucket, rate, size)
        if not wait and self._link.up:
            self._draws.append(_Draw(bucket, rate, size, None))
        return wait

    async def _take_for_certain(self, bucket: str, rate: float, size: float) -> float:
        if not self._link.up:
            return self.buckets.take(bucket, rate, size)
        waiter: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        self._draws.append(_Draw(bucket, rate, size, waiter))
        self._wanted.set()
        return await waiter

    async def _keep_sending(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_REPORT_SECONDS):
                    await self._wanted.wait()
            self._wanted.clear()
            while count := min(len(self._draws), _MOST_PER_CALL):
                await self._send([self._draws.popleft() for _ in range(count)])

    async def _send(self, draws: list[_Draw]) -> None:
        keys = [self._key(draw.bucket) for draw in draws]
        times = [int(tokens * 1e6 / draw.rate) for draw in draws for tokens in (1, draw.size)]
        answers = await self._link.attempt(lambda: self._script(keys, times))
        for place, (bucket, rate, size, waiter) in enumerate(draws):
            if answers:
                self.buckets.drain(bucket, answers[place][1] / 1e6)
            if waiter and not waiter.done():
                waiter.set_result(
                    answers[place][0] / 1e6 if answers else self.buckets.take(bucket, rate, size)
                )

    def _key(self, bucket: str) -> str:
        """A principal may be named after a person, and Redis is beyond erasure's reach."""
        name = hmac.digest(self._secret, bucket.encode(), "sha256")[:12].hex()
        return f"{self._link.prefix}:{name}"

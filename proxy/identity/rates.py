"""Rate limits, as token buckets that hold one second's worth of requests."""

import math
import time

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.identity.principal import Principal


class Rates:
    def __init__(self) -> None:
        self._full_at: dict[str, float] = {}

    async def admit(self, principal: Principal) -> None:
        if principal.rate_limit is None:
            return
        wait = self.take(principal.name, principal.rate_limit, max(principal.rate_limit, 1))
        if wait:
            raise Refusal(
                429,
                "rate_limited",
                f"more than the limit of {principal.rate_limit:g} requests a second",
                {"Retry-After": str(math.ceil(wait))},
            )

    def take(self, bucket: str, rate: float, size: float) -> float:
        """Take a token, and return 0; or return the seconds until there is one."""
        now = time.monotonic()
        full_at = max(self._full_at.get(bucket, now), now) + 1 / rate
        wait = full_at - now - size / rate
        if wait > 1e-9:
            return wait
        self._full_at[bucket] = full_at
        return 0

"""Token buckets, for rate limits and for bursts. Each is one number: when it is full again."""

import math
import time

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.identity.principal import Principal

_FEWEST_WORTH_PRUNING = 1024


class Buckets:
    """Those of one process."""

    def __init__(self) -> None:
        self._full_at: dict[str, float] = {}
        self._prune_at = _FEWEST_WORTH_PRUNING

    def take(self, bucket: str, rate: float, size: float) -> float:
        """Take a token, and return 0; or return the seconds until there is one."""
        now = time.monotonic()
        full_at = max(self._get(bucket), now) + 1 / rate
        wait = full_at - now - size / rate
        if wait > 1e-6:
            return wait
        self._set(bucket, full_at)
        return 0

    def drain(self, bucket: str, seconds: float) -> None:
        """Others have drawn on it too, and it will not be full for this long."""
        self._set(bucket, max(self._get(bucket), time.monotonic() + seconds))

    def _get(self, bucket: str) -> float:
        return self._full_at.get(bucket, 0)

    def _set(self, bucket: str, full_at: float) -> None:
        self._full_at[bucket] = full_at
        if len(self._full_at) > self._prune_at:
            # Tokens name principals without end, and a full bucket is the same as none.
            now = time.monotonic()
            self._full_at = {name: at for name, at in self._full_at.copy().items() if at > now}
            self._prune_at = 2 * len(self._full_at) + _FEWEST_WORTH_PRUNING


class Rates:
    def __init__(self, buckets: Buckets) -> None:
        self.buckets = buckets

    async def admit(self, principal: Principal) -> None:
        """A principal's bucket holds one second's worth of requests."""
        if (rate := principal.rate_limit) is None:
            return
        if wait := await self._take_for_certain(f"requests:{principal.name}", rate, max(rate, 1)):
            raise Refusal(
                429,
                "rate_limited",
                f"more than the limit of {rate:g} requests a second",
                {"Retry-After": str(math.ceil(wait))},
            )

    def take(self, bucket: str, rate: float, size: float) -> float:
        """Answers at once and on any thread, so it may lag a little behind other replicas."""
        return self.buckets.take(bucket, rate, size)

    async def _take_for_certain(self, bucket: str, rate: float, size: float) -> float:
        return self.buckets.take(bucket, rate, size)

"""The read pipeline, lent to the built-in store for the rows that an agent's SQL will see."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from memsieve.proxy.gateway import withholding
from memsieve.proxy.gateway.live import Live
from memsieve.proxy.gateway.screening import Screener
from memsieve.proxy.identity.principal import Principal
from memsieve.proxy.profiles.message import Format, Message
from memsieve.proxy.profiles.reader import Reader
from memsieve.proxy.profiles.reading import Reading
from memsieve.rules.operation import Item


@dataclass(frozen=True, slots=True)
class Rows:
    reader: Reader
    screener: Screener
    live: Live

    def version(self) -> object:
        return self.live.policy.digest, self.screener.sanctions.version

    async def screen(
        self, principal: Principal, rows: Sequence[dict[str, Any]]
    ) -> list[dict[str, Any]]:
        return await asyncio.to_thread(self._screen, principal, list(rows))

    def _screen(self, principal: Principal, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """As the results of a search would be."""
        profile = self.reader.profile
        side = profile.match("POST", "/v1/search").route.response
        message = Message({"body": {"results": rows}}, Format.JSON)
        bounds = self.reader.bounds._replace(items=len(rows))
        reading = Reading(profile, side, message, bounds, Item(()), find_more=False)
        policy = self.live.policy
        screened = self.screener.response(
            policy, principal, principal.read, "POST /v1/sql", reading
        )
        return [] if withholding.withhold(screened, whole_may_go=True) else rows

"""The read pipeline, lent to the built-in store for the rows that an agent's SQL will see."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from memsieve.proxy.gateway import withholding
from memsieve.proxy.gateway.live import Live
from memsieve.proxy.gateway.screening import Screener
from memsieve.proxy.identity.principal import Principal
from memsieve.proxy.profiles.message import Message
from memsieve.proxy.profiles.profile import Routing
from memsieve.proxy.profiles.reader import Reader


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
        search = self.reader.profile.match("POST", "/v1/search")
        reader = replace(self.reader, bounds=self.reader.bounds._replace(items=len(rows)))
        reading = reader.answer(Message({"body": {"results": rows}}), search.route.response, ())
        policy, routing = self.live.policy, Routing("POST /v1/sql", search.route, {})
        screened = self.screener.response(policy, principal, routing, reading)
        return [] if withholding.withhold(policy, screened, whole_may_go=True) else rows

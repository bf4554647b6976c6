"""The way back: a backend's response, screened and made fit for the caller."""

from dataclasses import dataclass
from typing import NamedTuple

from yarl import URL

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway import holding, lookups, paging, withholding
from memsieve.proxy.gateway.screening import FOREIGN, Judged, Screened, Screener
from memsieve.proxy.gateway.settings import BackendSettings
from memsieve.proxy.gateway.transit import Transit
from memsieve.proxy.identity import access
from memsieve.proxy.incident.quarantine import Held
from memsieve.proxy.profiles.profile import reply
from memsieve.proxy.profiles.reader import Reader
from memsieve.proxy.profiles.reading import Reading
from memsieve.rules.verdict import Action


class Cleaned(NamedTuple):
    screened: Screened
    held: list[Held]
    lost: list[Judged]
    """Stopped items that take the whole message with them."""


@dataclass(frozen=True, slots=True)
class Answers:
    """It does no I/O and changes nothing of a transit, so it can be given to a thread."""

    settings: BackendSettings
    reader: Reader
    screener: Screener

    def screen(
        self, transit: Transit, response: Response, reading: Reading
    ) -> tuple[Response, Cleaned]:
        cleaned = self.clean(transit, reading)
        if cleaned.lost:
            return self._instead(transit, cleaned), cleaned
        if cleaned.screened.stops and (pages := transit.routing.route.paging):
            paging.fill_page(pages, reading)
        if reading.message.body_changed and _forbids_changes(response):
            raise Refusal(403, "no_transform", "the answer needs changes, but forbids them")
        if reading.side.links:
            self._lead_back(transit.request, reading)
        return reading.message.into_response(response), cleaned

    def clean(self, transit: Transit, reading: Reading) -> Cleaned:
        policy, routing = transit.policy, transit.routing
        screened = self.screener.response(policy, transit.request.principal, routing, reading)
        if screened.action is Action.ALLOW:
            return Cleaned(screened, [], [])
        held = holding.hold_reads(transit, screened)
        is_read = routing.route.operation in access.READING
        return Cleaned(screened, held, withholding.withhold(policy, screened, whole_may_go=is_read))

    def _instead(self, transit: Transit, cleaned: Cleaned) -> Response:
        profile, route, lost = self.reader.profile, transit.routing.route, cleaned.lost[0]
        if FOREIGN in lost.verdict.matches:
            principal, owners = transit.request.principal, lost.entry.item.subjects
            refusal = lookups.denial(profile, principal, route.operation, owners)
        elif route.empty and route.operation in access.READING:
            return reply(route.empty, decision_id=transit.id, path=transit.routing.parameters)
        else:
            message = f"withheld by memsieve: {cleaned.screened.reasons()}"
            refusal = Refusal(403, "withheld", message)
        return profile.error(refusal, transit.id)

    def _lead_back(self, request: Request, reading: Reading) -> None:
        base = URL(self.settings.url or "").raw_path.rstrip("/")
        for path in reading.side.links:
            for container, key in path.places(reading.message.document):
                if isinstance(link := container[key], str) and link.startswith("http"):
                    target = URL(link, encoded=True).raw_path_qs.removeprefix(base)
                    container[key] = request.origin + self.settings.prefix + target
                    reading.message.body_changed = True


def _forbids_changes(response: Response) -> bool:
    """RFC 9110 section 7.7. Such a response cannot go out as it is either, so it is blocked."""
    return "no-transform" in ",".join(response.headers.getall("Cache-Control", ())).lower()

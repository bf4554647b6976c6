"""From a request or a response to a `Reading`, within the configured limits."""

from dataclasses import dataclass

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.profiles.language import Route, Side
from memsieve.proxy.profiles.message import parse_request, parse_response
from memsieve.proxy.profiles.profile import Profile, Routing
from memsieve.proxy.profiles.reading import Bounds, Reading
from memsieve.rules.operation import Item

_PLAIN = Side()


@dataclass(frozen=True, slots=True)
class Reader:
    profile: Profile
    bounds: Bounds

    def request(self, request: Request, routing: Routing) -> Reading:
        side, known = routing.route.request, routing.known
        message = parse_request(request, side, routing.parameters, json_only=known)
        context = Item((), request.principal.channel)
        return Reading(self.profile, side, message, self.bounds, context, find_more=not known)

    def response(self, response: Response, route: Route, context: Item) -> Reading:
        """An error holds no items, but is read all the same: it may echo its request."""
        succeeded = 200 <= response.status < 300
        side = route.response if succeeded else _PLAIN
        try:
            message = parse_response(response, side)
            return Reading(self.profile, side, message, self.bounds, context, find_more=succeeded)
        except Refusal as refusal:
            raise refusal.of_the_backend() from None

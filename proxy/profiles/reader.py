"""From a request or a response to a `Reading`, within the configured limits."""

from dataclasses import dataclass

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.profiles.language import Side
from memsieve.proxy.profiles.message import Message, parse_request, parse_response
from memsieve.proxy.profiles.profile import Profile, Routing
from memsieve.proxy.profiles.reading import Bounds, Reading
from memsieve.rules.operation import Item

PLAIN = Side()


@dataclass(frozen=True, slots=True)
class Reader:
    profile: Profile
    bounds: Bounds

    def request(self, request: Request, routing: Routing) -> Reading:
        side, known = routing.route.request, routing.known
        message = parse_request(
            request, side, routing.parameters, structured=known, binary=routing.unscreened
        )
        context = Item((), request.principal.channel)
        return Reading(self.profile, side, message, self.bounds, context, find_more=not known)

    def response(self, response: Response, routing: Routing, subjects: tuple[str, ...]) -> Reading:
        """An error holds no items, but is read all the same: it may echo its request."""
        side = routing.route.response if 200 <= response.status < 300 else PLAIN
        try:
            message = parse_response(response, side, binary=routing.unscreened)
            return self.answer(message, side, subjects)
        except Refusal as refusal:
            raise refusal.of_the_backend() from None

    def answer(self, message: Message, side: Side, subjects: tuple[str, ...]) -> Reading:
        """`subjects` are the request's, which an item that names no owner is taken to share."""
        context = Item((), subjects=subjects)
        return Reading(
            self.profile, side, message, self.bounds, context, find_more=side is not PLAIN
        )

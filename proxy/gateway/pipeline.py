"""The one path of all traffic: read, screen, decide, log, forward, and the same way back."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from memsieve.proxy.exchange import Backend, NeedsReview, Refusal, Request, Response
from memsieve.proxy.gateway import holding, load, paging, reach, vectors, work
from memsieve.proxy.gateway.answers import Answers
from memsieve.proxy.gateway.live import Live
from memsieve.proxy.gateway.lookups import Lookups
from memsieve.proxy.gateway.recorder import Recorder
from memsieve.proxy.gateway.screening import Screened, Screener, add_matches
from memsieve.proxy.gateway.settings import BackendSettings, Limits
from memsieve.proxy.gateway.streams import EventScreen
from memsieve.proxy.gateway.transit import Transit
from memsieve.proxy.identity import access
from memsieve.proxy.identity.rates import Rates
from memsieve.proxy.incident.quarantine import Held
from memsieve.proxy.profiles.events import KEEP_ALIVE
from memsieve.proxy.profiles.language import Reply
from memsieve.proxy.profiles.profile import Profile, reply, unknown_route
from memsieve.proxy.profiles.reader import Reader
from memsieve.rules.verdict import Action, Match

if TYPE_CHECKING:
    from memsieve.proxy.store.embeddings import Model


_HELD = Reply(status=202, body={"status": "quarantined", "quarantine_id": "{quarantine_id}"})
_STREAMED_ITEMS_KEPT = 1000


@dataclass(slots=True)
class Pipeline:
    settings: BackendSettings
    limits: Limits
    backend: Backend
    reader: Reader
    screener: Screener
    live: Live
    rates: Rates
    recorder: Recorder
    embedder: Model | None = None

    def __post_init__(self) -> None:
        work.watchdog.start()

    @property
    def profile(self) -> Profile:
        return self.reader.profile

    async def handle(self, request: Request, backend: Backend | None = None) -> Response:
        """Never raises: whatever goes wrong becomes a refusal in the API's own shape.

        A transport that keeps a link of its own to the backend gives that link as `backend`.
        """
        transit = self._begin(request)
        try:
            transit.routing = self.profile.match(request.method, request.path)
            backend = backend or self.backend
            asked = await self._screen_request(transit, backend)
            if transit.routing.route.operation in access.READING:
                response = await self._read(transit, asked, backend)
            else:
                response = await self._write(transit, asked, backend)
        except Exception as error:
            response = await self._refuse(transit, error)
        await load.keep_step()
        return self.recorder.finish(transit, response)

    async def refuse(self, request: Request, refusal: Refusal) -> Response:
        """Log and answer a request that its transport has turned away."""
        transit = self._begin(request)
        return self.recorder.finish(transit, await self._refuse(transit, refusal))

    def _begin(self, request: Request) -> Transit:
        routing, channel = unknown_route(request.method), request.principal.channel
        return Transit(request, self.settings.name, self.live.policy, routing, channel)

    async def _refuse(self, transit: Transit, error: Exception) -> Response:
        return self.profile.error(await self.recorder.record_failure(transit, error), transit.id)

    async def _screen_request(self, transit: Transit, backend: Backend) -> Screened:
        request, routing = transit.request, transit.routing
        principal, route, size = request.principal, routing.route, len(request.body)
        if request.reviewer is None:
            if self.screener.sanctions.frozen(principal.name):
                raise Refusal(403, "frozen", "an operator has frozen this principal")
            await self.rates.admit(principal)
        access.require_route(principal, routing)

        reading = await self._work(size, partial(self.reader.request, request, routing))
        if route.within:
            lookups = Lookups(backend, self.reader, self.screener)
            await lookups.check_within(transit, route.within, reading)
        if route.lookup:
            lookups = Lookups(backend, self.reader, self.screener)
            await lookups.check_owners(transit, route.lookup, reading)
        transit.subjects = reading.subjects()
        access.require_subjects(principal, routing, reading)

        asked = await self._work(
            size, partial(self.screener.request, transit.policy, request, routing, reading)
        )
        if route.reaches and asked.action is not Action.BLOCK:
            await reach.judge(Lookups(backend, self.reader, self.screener), transit, asked)
        for entry in reading.everything:
            transit.channel = transit.channel.lowered_to(entry.item.channel)
            transit.partition = transit.partition or entry.item.partition
        if asked.action is Action.BLOCK:
            transit.subjects = reading.subjects()  # less any secret that was given as one
        transit.note(asked)
        # An unknown GET may store what it is sent, and there is no success to answer it with.
        if asked.action is Action.BLOCK or (asked.stops and route.operation in access.READING):
            raise Refusal(403, "blocked", f"blocked by memsieve: {asked.reasons()}")
        return asked

    async def _read(self, transit: Transit, asked: Screened, backend: Backend) -> Response:
        """Nothing is stored, so one row, written before the answer goes out, tells all."""
        asking, pages = asked.reading.message, transit.routing.route.paging
        held: list[Held] = []
        for _ in range(paging.MOST_PAGES):
            transit.response = await backend.send(asking.into_request(transit.request))
            if transit.response.stream:
                return await self._stream(transit, transit.response, transit.response.stream)
            response, page = await self._screen_response(transit, transit.response, held)
            if not (pages and page.stops and paging.turn_page(pages, asking, page)):
                break
        await self.recorder.record(transit, held)
        self.screener.behaviour.note_recall(transit.request.principal.name, page.fingerprints())
        return response

    async def _write(self, transit: Transit, asked: Screened, backend: Backend) -> Response:
        if asked.action is not Action.ALLOW:
            await vectors.renew(self.embedder, [j.entry for j in asked.items if j.stale_vector])
        held: list[Held] = []
        proceed = True
        if asked.stops:
            hold = partial(holding.hold_writes, transit, asked)
            held, proceed = await self._work(len(transit.request.body), hold)
        if proceed and (call := transit.routing.route.preserve):
            lookups = Lookups(backend, self.reader, self.screener)
            await lookups.preserve(transit, call, asked.reading)
        await self.recorder.record(transit, held)
        if not proceed:
            return _answer_held(transit, asked, held)
        try:
            transit.response = await backend.send(
                asked.reading.message.into_request(transit.request)
            )
        except NeedsReview as review:
            return _answer_held(transit, asked, await self._hold_for(transit, asked, review))
        if transit.response.stream:
            response = await self._stream(transit, transit.response, transit.response.stream)
        else:
            echoes: list[Held] = []
            response, _ = await self._screen_response(transit, transit.response, echoes)
            await self.recorder.record(transit, echoes)
        return _naming(held, response)

    async def _hold_for(self, transit: Transit, asked: Screened, review: NeedsReview) -> list[Held]:
        first = asked.items[0]
        first.verdict = add_matches(first.verdict, Match(review.rule, Action.QUARANTINE))
        transit.note(Screened(asked.reading, [first], ()).sum_up())
        hold = partial(holding.hold_whole, transit, asked)
        held = [await self._work(len(transit.request.body), hold)]
        await self.recorder.record(transit, held)
        return held

    async def _screen_response(
        self, transit: Transit, response: Response, held: list[Held]
    ) -> tuple[Response, Screened]:
        if share := load.current.get():
            share.weigh_answer(response.body)
        size, answers = len(response.body), Answers(self.settings, self.reader, self.screener)
        read = partial(self.reader.response, response, transit.routing, transit.subjects)
        screen = partial(answers.screen, transit, response, await self._work(size, read))
        response, cleaned = await self._work(size, screen)
        transit.note(cleaned.screened)
        held += cleaned.held
        return response, cleaned.screened

    async def _stream(
        self, transit: Transit, response: Response, chunks: AsyncGenerator[bytes]
    ) -> Response:
        await self.recorder.record(transit)
        return replace(response, stream=self._events(transit, chunks))

    async def _events(
        self, transit: Transit, chunks: AsyncGenerator[bytes]
    ) -> AsyncGenerator[bytes]:
        """Once a stream has begun, a failure can only cut it off, by raising the refusal."""
        answers = Answers(self.settings, self.reader, self.screener)
        screen = EventScreen(answers, transit, self.limits.response_bytes)

        async def cleared(chunk: bytes) -> bytes:
            events, found = await self._work(
                len(chunk), partial(screen.feed, chunk, flush=not chunk)
            )
            for cleaned in found:
                transit.note(cleaned.screened)
            if transit.items and any(c.screened.matches or c.screened.items[:-1] for c in found):
                del transit.items[:-_STREAMED_ITEMS_KEPT]
                await self.recorder.record(transit, [h for c in found for h in c.held])
            self.recorder.metrics.count(transit.matches, transit.scores)
            transit.matches, transit.scores = [], []
            return events

        transit.matches, transit.scores = [], []  # the request's are counted already
        try:
            async with aclosing(chunks):
                async for chunk in chunks:
                    if events := await cleared(chunk) or (not chunk and KEEP_ALIVE):
                        yield events
            if events := await cleared(b""):
                yield events
        except Exception as error:
            raise await self.recorder.record_failure(transit, error) from None

    def _work[T](self, size: int, job: Callable[[], T]) -> Awaitable[T]:
        return work.run(job, size, self.limits.screening_seconds)


def _answer_held(transit: Transit, asked: Screened, held: Sequence[Held]) -> Response:
    """The API's empty success, which may repeat parts of the caller's own request."""
    values = {"quarantine_id": held[0].id, "decision_id": transit.id}
    now = datetime.now(UTC).isoformat()
    shape = transit.routing.route.empty or _HELD
    return _naming(held, reply(shape, now=now, **values, **asked.reading.message.document))


def _naming(held: Sequence[Held], response: Response) -> Response:
    """Most clients cannot tell a held write from a stored one by its body."""
    if held:
        response.headers["Memsieve-Quarantine"] = ", ".join(item.id for item in held[:100])
    return response

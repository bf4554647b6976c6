"""Someone else's memory API, reached over HTTP."""

import asyncio
from collections.abc import AsyncGenerator

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway import framing
from memsieve.proxy.gateway.settings import BackendSettings, Limits
from memsieve.proxy.identity.settings import secret_from_environment
from memsieve.proxy.profiles.language import Auth

_CONNECTIONS = 1024
_IDLE_SECONDS = 15


class Upstream:
    def __init__(self, url: str, settings: BackendSettings, auth: Auth, limits: Limits) -> None:
        self._base = str(URL(url)).rstrip("/")
        self._settings = settings
        self._limit = limits.response_bytes
        self._credential: tuple[str, str] | None = None
        if settings.key_env:
            key = secret_from_environment(settings.key_env, f"backend {settings.name}")
            self._credential = auth.header, f"{auth.scheme} {key}".strip()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=_CONNECTIONS, keepalive_timeout=4),
            timeout=aiohttp.ClientTimeout(total=None),  # `send` sets one that spares streams
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("Accept", "User-Agent", "Content-Type"),
            auto_decompress=False,
        )

    async def send(self, request: Request) -> Response:
        url, headers = self._address(request)
        try:
            async with asyncio.timeout(self._settings.timeout):
                answer = await self._session.request(
                    request.method,
                    url,
                    headers=headers,
                    data=request.body or None,
                    allow_redirects=False,
                )
                response = Response(answer.status, framing.end_to_end(answer.headers))
                if _is_event_stream(answer):
                    response.stream = _chunks(answer)
                else:
                    async with answer:
                        content = answer.content
                        response.body = await framing.read_body(
                            content, answer.headers, self._limit
                        )
        except (TimeoutError, aiohttp.ClientError) as error:
            raise self._outage(error) from None
        except Refusal as refusal:
            raise refusal.of_the_backend() from None
        if "Location" in response.headers:
            self._keep_inside(response, url)
        return response

    async def open_websocket(self, request: Request) -> aiohttp.ClientWebSocketResponse:
        url, headers = self._address(request)
        protocols = headers.get("Sec-WebSocket-Protocol", "").replace(",", " ").split()
        ours = [pair for pair in headers.items() if not pair[0].lower().startswith("sec-websocket")]
        try:
            async with asyncio.timeout(self._settings.timeout):
                return await self._session.ws_connect(url, headers=ours, protocols=protocols)
        except (TimeoutError, aiohttp.ClientError) as error:
            raise self._outage(error) from None

    def _address(self, request: Request) -> tuple[URL, CIMultiDict[str]]:
        headers = request.headers.copy()
        headers["Accept-Encoding"] = "identity"
        headers.add("Via", "1.1 memsieve")
        if self._credential:
            headers.popall("Authorization", None)
            headers[self._credential[0]] = self._credential[1]
        target = f"{request.path}?{request.query}" if request.query else request.path
        return URL(self._base + target, encoded=True), headers

    def _outage(self, error: Exception) -> Refusal:
        if isinstance(error, TimeoutError):
            message = f"the backend did not answer within {self._settings.timeout:g} seconds"
            return Refusal(504, "backend_timeout", message)
        return _broken_off()

    def _keep_inside(self, response: Response, asked: URL) -> None:
        """A client that followed a redirect to the backend itself would go around the firewall."""
        try:
            location = str(asked.join(URL(response.headers["Location"], encoded=True)))
        except ValueError:
            location = ""
        if location.startswith(f"{self._base}/") and not location.startswith(f"{self._base}//"):
            response.headers["Location"] = self._settings.prefix + location.removeprefix(self._base)
        elif 300 <= response.status < 400:
            raise Refusal(
                502, "foreign_redirect", "the backend redirects elsewhere; check its configured url"
            )
        else:
            del response.headers["Location"]

    async def close(self) -> None:
        await self._session.close()


def _is_event_stream(answer: aiohttp.ClientResponse) -> bool:
    """A compressed one is read whole instead, and screened as text."""
    media = answer.headers.get("Content-Type", "").lower()
    return media.startswith("text/event-stream") and "Content-Encoding" not in answer.headers


async def _chunks(answer: aiohttp.ClientResponse) -> AsyncGenerator[bytes, None]:
    async with answer:
        while not answer.content.at_eof():
            try:
                chunk = await asyncio.wait_for(answer.content.readany(), _IDLE_SECONDS)
            except TimeoutError:
                yield b""
            except aiohttp.ClientError:
                raise _broken_off() from None
            else:
                if chunk:
                    yield chunk


def _broken_off() -> Refusal:
    return Refusal(
        502, "backend_unavailable", "the backend is unreachable, or broke off its answer"
    )

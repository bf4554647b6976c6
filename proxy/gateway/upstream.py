"""Someone else's memory API, reached over HTTP."""

import asyncio
import logging
import ssl
from collections.abc import AsyncGenerator
from functools import partial

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway import framing
from memsieve.proxy.gateway.settings import BackendSettings, Limits
from memsieve.proxy.identity.settings import secret_from_environment
from memsieve.proxy.profiles.language import Auth
from memsieve.proxy.renewal import Renewed
from memsieve.rules.errors import ConfigError

_CONNECTIONS = 1024
_IDLE_SECONDS = 15

logger = logging.getLogger(__name__)


class Upstream:
    def __init__(self, url: str, settings: BackendSettings, auth: Auth, limits: Limits) -> None:
        self._base = str(URL(url)).rstrip("/")
        self._settings = settings
        self._limit = limits.response_bytes
        self._key_header = auth.header
        self._credential: Renewed[str] | None = None
        if settings.key_env or settings.key_file:
            self._credential = Renewed([settings.key_file], partial(_credential, settings, auth))
        self._contexts = settings.tls.contexts() if settings.tls else None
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
                    ssl=self._tls(),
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
                return await self._session.ws_connect(
                    url, headers=ours, protocols=protocols, ssl=self._tls()
                )
        except (TimeoutError, aiohttp.ClientError) as error:
            raise self._outage(error) from None

    def _tls(self) -> ssl.SSLContext | bool:
        """Connections are pooled by context, so a renewed one takes effect at once."""
        return self._contexts.get() if self._contexts else True

    def _address(self, request: Request) -> tuple[URL, CIMultiDict[str]]:
        headers = request.headers.copy()
        headers["Accept-Encoding"] = "identity"
        headers.add("Via", "1.1 memsieve")
        if self._credential:
            headers.popall("Authorization", None)
            headers[self._key_header] = self._credential.get()
        target = f"{request.path}?{request.query}" if request.query else request.path
        return URL(self._base + target, encoded=True), headers

    def _outage(self, error: Exception) -> Refusal:
        if isinstance(error, TimeoutError):
            message = f"the backend did not answer within {self._settings.timeout:g} seconds"
            return Refusal(504, "backend_timeout", message)
        if isinstance(error, aiohttp.ClientSSLError):
            fields = {"backend": self._settings.name, "cause": str(error.__cause__)}
            logger.error("no TLS with the backend; check its tls", extra={"fields": fields})
            return Refusal(502, "backend_tls", "no trusted TLS connection to the backend")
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


def _credential(settings: BackendSettings, auth: Auth) -> str:
    if file := settings.key_file:
        try:
            key = file.read_text("utf-8-sig", "replace").strip()
        except OSError as error:
            raise ConfigError(f"{file}: {error.strerror}; check the path") from None
        if not (key and key.isascii() and key.isprintable()):
            raise ConfigError(f"{file}: not a key; save the key alone, on one line, as UTF-8")
    else:
        key = secret_from_environment(settings.key_env or "", f"backend {settings.name}")
    return f"{auth.scheme} {key}".strip()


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

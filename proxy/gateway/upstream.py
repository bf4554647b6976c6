"""Someone else's memory API, reached over HTTP."""

import asyncio
import logging
import ssl
import weakref
from collections.abc import AsyncGenerator
from functools import partial

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway import framing, load
from memsieve.proxy.gateway.connections import Connection, Pool
from memsieve.proxy.gateway.settings import BackendSettings, Limits
from memsieve.proxy.host.renewal import Renewed
from memsieve.proxy.host.tls import ClientTls
from memsieve.proxy.identity.settings import secret_from_environment
from memsieve.proxy.profiles.language import Auth
from memsieve.rules.errors import ConfigError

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
        address = URL(self._base)
        self._root, self._host = address.raw_path.rstrip("/"), address.host_port_subcomponent or ""
        self._contexts = (
            (settings.tls or ClientTls()).contexts() if address.scheme == "https" else None
        )
        self._pool = Pool(address.raw_host or "", address.port or 0, self._limit)
        self._sockets: aiohttp.ClientSession | None = None

    async def send(self, request: Request) -> Response:
        message = self._serialised(request)
        await load.keep_step()
        try:
            connection = await self._exchange(message, request.method)
            response = Response(connection.status, framing.end_to_end(connection.headers))
            if connection.streams:
                response.stream = self._events(connection)
                # A generator that is dropped before it starts never runs its `finally`.
                weakref.finalize(response.stream, self._pool.release, connection)
            else:
                body, headers = connection.take(), connection.headers
                self._pool.release(connection)
                response.body = framing.decode_body(body, headers, self._limit)
        except OSError as error:
            raise self._outage(error) from None
        except Refusal as refusal:
            raise refusal.of_the_backend() from None
        if "Location" in response.headers:
            self._keep_inside(response, self._url(request))
        return response

    async def open_websocket(self, request: Request) -> aiohttp.ClientWebSocketResponse:
        headers = self._headers(request)
        protocols = headers.get("Sec-WebSocket-Protocol", "").replace(",", " ").split()
        ours = [pair for pair in headers.items() if not pair[0].lower().startswith("sec-websocket")]
        self._sockets = self._sockets or aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())
        try:
            async with asyncio.timeout(self._settings.timeout):
                return await self._sockets.ws_connect(
                    self._url(request), headers=ours, protocols=protocols, ssl=self._tls() or True
                )
        except (OSError, aiohttp.ClientError) as error:
            raise self._outage(error) from None

    async def _exchange(self, message: bytes, method: str, *, fresh: bool = False) -> Connection:
        tls, seconds = self._tls(), self._settings.timeout
        reused = None if fresh else self._pool.reuse(tls)
        connection = reused or await asyncio.wait_for(self._pool.connect(tls), seconds)
        timer = asyncio.get_running_loop().call_later(seconds, connection.fail, TimeoutError())
        try:
            await connection.answer(message, head_only=method == "HEAD")
        except BaseException as error:
            self._pool.release(connection)
            # The server closed it as we sent. RFC 9110 section 9.2.2 says what may be repeated.
            unlucky = reused and isinstance(error, ConnectionError) and not connection.heard
            if unlucky and method in ("GET", "HEAD"):
                return await self._exchange(message, method, fresh=True)
            raise
        finally:
            timer.cancel()
        return connection

    def _serialised(self, request: Request) -> bytes:
        headers = self._headers(request)
        headers["Host"] = self._host
        if request.body or request.method in ("POST", "PUT", "PATCH"):
            headers["Content-Length"] = str(len(request.body))
        target = self._root + request.path + (request.query and f"?{request.query}")
        lines = [f"{request.method} {target or '/'} HTTP/1.1", *map(": ".join, headers.items())]
        head = "\r\n".join(lines)
        if " " in target or not head.count("\r") == head.count("\n") == len(headers):
            raise Refusal(400, "unreadable_header", "a header or the path holds a line break")
        return b"%b\r\n\r\n%b" % (head.encode(errors="surrogateescape"), request.body)

    def _headers(self, request: Request) -> CIMultiDict[str]:
        headers = request.headers.copy()
        headers["Accept-Encoding"] = "identity"
        headers.add("Via", "1.1 memsieve")
        if self._credential:
            headers.popall("Authorization", None)
            headers[self._key_header] = self._credential.get()
        return headers

    def _url(self, request: Request) -> URL:
        query = request.query and f"?{request.query}"
        return URL(self._base + request.path + query, encoded=True)

    def _tls(self) -> ssl.SSLContext | None:
        """A connection is reused only under its own context, so a renewed one holds at once."""
        return self._contexts.get() if self._contexts else None

    async def _events(self, connection: Connection) -> AsyncGenerator[bytes]:
        try:
            async for chunk in connection.chunks(_IDLE_SECONDS):
                yield chunk
        except OSError as error:
            raise self._outage(error) from None
        finally:
            self._pool.release(connection)

    def _outage(self, error: Exception) -> Refusal:
        if isinstance(error, TimeoutError):
            message = f"the backend did not answer within {self._settings.timeout:g} seconds"
            return Refusal(504, "backend_timeout", message)
        if isinstance(error.__cause__, ssl.SSLError):
            fields = {"backend": self._settings.name, "cause": str(error.__cause__)}
            logger.error("no TLS with the backend; check its tls", extra={"fields": fields})
            return Refusal(502, "backend_tls", "no trusted TLS connection to the backend")
        message = "the backend is unreachable, or broke off its answer"
        return Refusal(502, "backend_unavailable", message)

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
        self._pool.close()
        if self._sockets:
            await self._sockets.close()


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

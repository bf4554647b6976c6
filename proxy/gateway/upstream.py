"""Someone else's memory API, reached over HTTP."""

import aiohttp
from yarl import URL

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway import framing
from memsieve.proxy.gateway.settings import BackendSettings, Limits
from memsieve.proxy.identity.settings import secret_from_environment
from memsieve.proxy.profiles.language import Auth

_CONNECTIONS = 512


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
            timeout=aiohttp.ClientTimeout(total=settings.timeout),
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("Accept", "User-Agent", "Content-Type"),
            auto_decompress=False,
        )

    async def send(self, request: Request) -> Response:
        headers = request.headers.copy()
        headers["Accept-Encoding"] = "identity"
        headers.add("Via", "1.1 memsieve")
        if self._credential:
            headers.popall("Authorization", None)
            headers[self._credential[0]] = self._credential[1]
        target = f"{request.path}?{request.query}" if request.query else request.path
        url = URL(self._base + target, encoded=True)
        try:
            async with self._session.request(
                request.method,
                url,
                headers=headers,
                data=request.body or None,
                allow_redirects=False,
            ) as answer:
                body = await framing.read_body(answer.content, answer.headers, self._limit)
        except TimeoutError:
            message = f"the backend did not answer within {self._settings.timeout:g} seconds"
            raise Refusal(504, "backend_timeout", message) from None
        except aiohttp.ClientError:
            message = "the backend is unreachable, or broke off its answer"
            raise Refusal(502, "backend_unavailable", message) from None
        except Refusal as refusal:
            raise refusal.of_the_backend() from None
        response = Response(answer.status, framing.end_to_end(answer.headers), body)
        if "Location" in response.headers:
            self._keep_inside(response, url)
        return response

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

"""The two clients. They differ only in how bytes travel; neither follows a redirect or a proxy."""

import http.client
import logging
from collections.abc import Callable, Coroutine
from contextlib import closing
from typing import TYPE_CHECKING, Any, Concatenate, Self
from urllib.parse import urlsplit

from memsieve.proxy.client import calls
from memsieve.proxy.client.calls import DECISION, Answer, Call, Unavailable

if TYPE_CHECKING:
    import aiohttp

logger = logging.getLogger("memsieve.client")


class _Base:
    def __init__(
        self,
        url: str = "http://127.0.0.1:8750",
        key: str | None = None,
        *,
        timeout: float = 10,
        degrade: bool = False,
    ) -> None:
        """Never raises, and opens nothing. With `degrade`, an outage makes calls logged no-ops."""
        self._url = url
        self._key = key
        self._timeout = timeout
        self._degrade = degrade

    def _address(self, call: Call[Any]) -> str:
        if not str(self._url).startswith(("http://", "https://")):
            raise Unavailable("the firewall's URL must start with http:// or https://")
        return self._url.rstrip("/") + call.target

    def _headers(self, call: Call[Any]) -> dict[str, str]:
        credential = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        return {"Content-Type": "application/json", **credential, **call.headers}

    def _instead[T](self, call: Call[T], outage: Unavailable) -> T:
        if not self._degrade:
            raise outage
        logger.warning(
            "memsieve: skipped %s %s: %s", call.method, call.target.split("?")[0], outage
        )
        return call.degraded()


def _unreachable(error: Exception) -> Unavailable:
    # Only the type: a message about a bad header would quote the key.
    return Unavailable(f"cannot reach the firewall ({type(error).__name__})")


def _blocking[**P, T](make: Callable[P, Call[T]]) -> Callable[Concatenate[Client, P], T]:
    def method(self: Client, /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = make(*args, **kwargs)
        try:
            return self._send(call)
        except Unavailable as outage:
            return self._instead(call, outage)

    return method


def _awaited[**P, T](
    make: Callable[P, Call[T]],
) -> Callable[Concatenate[AsyncClient, P], Coroutine[None, None, T]]:
    async def method(self: AsyncClient, /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = make(*args, **kwargs)
        try:
            return await self._send(call)
        except Unavailable as outage:
            return self._instead(call, outage)

    return method


class Client(_Base):
    """Holds no connection, so threads may share it and it needs no closing."""

    add = _blocking(calls.add)
    get = _blocking(calls.get)
    update = _blocking(calls.update)
    delete = _blocking(calls.delete)
    restore = _blocking(calls.restore)
    history = _blocking(calls.history)
    memories = _blocking(calls.memories)
    search = _blocking(calls.search)
    context = _blocking(calls.context)
    sql = _blocking(calls.sql)
    add_episode = _blocking(calls.add_episode)
    episode = _blocking(calls.episode)
    purge_reflections = _blocking(calls.purge_reflections)

    def healthy(self) -> bool:
        try:
            return self._send(calls.health())
        except Unavailable:
            return False

    def _send[T](self, call: Call[T]) -> T:
        try:
            url = urlsplit(self._address(call))
            kind = (
                http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
            )
            with closing(kind(url.netloc, timeout=self._timeout)) as connection:
                target = url._replace(scheme="", netloc="").geturl()
                connection.request(call.method, target, call.body, self._headers(call))
                response = connection.getresponse()
                answer = Answer(response.status, response.getheader(DECISION), response.read())
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise _unreachable(error) from None
        return call.result(answer)


class AsyncClient(_Base):
    """Keeps its connections open: use it with `async with`, or call `close()`."""

    _session: aiohttp.ClientSession | None = None

    add = _awaited(calls.add)
    get = _awaited(calls.get)
    update = _awaited(calls.update)
    delete = _awaited(calls.delete)
    restore = _awaited(calls.restore)
    history = _awaited(calls.history)
    memories = _awaited(calls.memories)
    search = _awaited(calls.search)
    context = _awaited(calls.context)
    sql = _awaited(calls.sql)
    add_episode = _awaited(calls.add_episode)
    episode = _awaited(calls.episode)
    purge_reflections = _awaited(calls.purge_reflections)

    async def healthy(self) -> bool:
        try:
            return await self._send(calls.health())
        except Unavailable:
            return False

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _send[T](self, call: Call[T]) -> T:
        import aiohttp
        from yarl import URL

        self._session = self._session or aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=self._timeout)
        )
        try:
            async with self._session.request(
                call.method,
                URL(self._address(call), encoded=True),
                data=call.body,
                headers=self._headers(call),
                allow_redirects=False,
            ) as response:
                answer = Answer(
                    response.status, response.headers.get(DECISION), await response.read()
                )
        except (OSError, ValueError, aiohttp.ClientError) as error:
            raise _unreachable(error) from None
        return call.result(answer)

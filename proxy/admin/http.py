"""What the API and the console share of HTTP."""

import asyncio
import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from aiohttp import web

from memsieve.detectors.scanner import DetectorFailure
from memsieve.proxy.admin.desk import Download
from memsieve.proxy.db import DatabaseError, Overloaded
from memsieve.proxy.exchange import Refusal
from memsieve.rules.errors import UserError

logger = logging.getLogger(__name__)


class Routes[T]:
    """A table with keys such as `GET /api/decisions/{id}`. The first path that fits is taken."""

    def __init__(self, table: Mapping[str, T]) -> None:
        self._paths: dict[re.Pattern[str], dict[str, T]] = {}
        for route, target in table.items():
            method, path = route.split()
            pattern = re.compile(path.replace("{id}", "(?P<id>[^/]+)"))
            self._paths.setdefault(pattern, {})[method] = target

    def find(self, request: web.Request) -> tuple[T, dict[str, str]]:
        """The target, and the path's id if it has one."""
        for pattern, methods in self._paths.items():
            if found := pattern.fullmatch(request.path):
                if request.method in methods:
                    return methods[request.method], found.groupdict()
                allowed = ", ".join(methods)
                raise Refusal(405, "wrong_method", f"use {allowed} here", {"Allow": allowed})
        raise Refusal(404, "not_found", "there is nothing at this address")


@contextmanager
def refusals() -> Iterator[None]:
    """Turns each expected failure into a `Refusal`, which both faces know how to show."""
    try:
        yield
    except (DatabaseError, Overloaded, DetectorFailure) as error:
        raise Refusal(503, "unavailable", str(error) or "the server is overloaded") from None
    except UserError as error:
        raise Refusal(400, "bad_request", str(error).removeprefix("the request: ")) from None
    except web.HTTPRequestEntityTooLarge:
        raise Refusal(413, "too_large", "the request is larger than 1 MiB; send less") from None


def gathered(pairs: Iterable[tuple[str, str]]) -> dict[str, object]:
    """A query or a form, with a list for each name that is repeated."""
    lists: dict[str, list[str]] = {}
    for name, value in pairs:
        lists.setdefault(name, []).append(value)
    return {name: values if values[1:] else values[0] for name, values in lists.items()}


async def send(request: web.Request, download: Download) -> web.StreamResponse:
    response = web.StreamResponse(
        headers={
            "Content-Type": f"{download.content_type}; charset=utf-8",
            "Content-Disposition": f'attachment; filename="{download.name}"',
        }
    )
    with suppress(ConnectionError):
        await response.prepare(request)
        try:
            while (chunk := await asyncio.to_thread(next, download.chunks, None)) is not None:
                await response.write(chunk)
        except UserError:
            # The status has gone out. Only a broken link keeps half a file from passing for whole.
            logger.exception("a download failed")
            if request.transport:
                request.transport.abort()
    return response

"""Delivers a held call for a reviewer, who works in another process than the client did.

A fronted server is called in a session of its own. A wrapped one is reached through the
`memsieve mcp` that runs it, over a socket in the data folder: a second copy of the server would
lack the client's environment, and might overwrite the first one's file.
"""

import asyncio
import logging
import os
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import msgspec
from multidict import CIMultiDict

from memsieve.proxy.exchange import Backend, Refusal, Request, Response
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.host.files import private_folder
from memsieve.proxy.incident.quarantine import Held
from memsieve.proxy.mcp import bodies, maps, mirrors, relay, rpc
from memsieve.proxy.mcp.child import Child
from memsieve.proxy.mcp.remote import SESSION, Remote
from memsieve.proxy.mcp.rpc import Rpc
from memsieve.proxy.profiles.profile import Profile
from memsieve.proxy.service import Service

_LONGEST_LINE = 2**30

logger = logging.getLogger(__name__)


async def pipeline_for(service: Service, held: Held) -> Pipeline | None:
    """The pipeline for a held item of any kind, or None if its backend is unknown.

    Where a held call cannot be delivered now, this refuses before anything has been sent.
    """
    pipeline = service.pipelines.get(held.backend)
    wrapped = pipeline is None and held.backend.startswith(maps.WRAPPED)
    if wrapped:
        pipeline = maps.for_wrapped(next(iter(service.pipelines.values())), held.backend)
    replay = held.payload.request if held.payload else None
    if not (pipeline and replay and replay.method in ("TOOL", "RPC", "REPLY")):
        return pipeline
    if replay.method == "REPLY":
        raise Refusal(409, "too_late", "it answers what the server no longer asks; reject it")
    if wrapped:
        link, tools = await _find_wrapper(service.config.data_dir, pipeline)
    else:
        tools = maps.load(pipeline.settings.api)
        link = _InOwnSession(pipeline.backend, pipeline.limits.response_bytes)
    return replace(maps.reading_by(pipeline, tools), backend=_Delivery(link, tools))


@dataclass(frozen=True, slots=True)
class _Delivery:
    link: relay.Link
    tools: Profile

    async def send(self, request: Request) -> Response:
        response = await self._call(request)
        params = relay.message_in(request).get("params", {})
        spec = self.tools.spec.mcp
        call = spec.after_release.get(params.get("name")) if spec else None
        if call and response.status == 200:
            more = call.request(request.principal, {"item": params["arguments"]})
            _, rest = bodies.unpack(msgspec.json.decode(request.body))
            body = rpc.encode(bodies.pack(msgspec.json.decode(more.body), rest))
            completed = await self._call(replace(request, path=more.path, body=body))
            return response if completed.status == 200 else completed
        return response

    async def _call(self, request: Request) -> Response:
        response = await relay.Leg(self.link, _new_id()).send(request)
        if response.status == 200:
            _, rest = bodies.unpack(msgspec.json.decode(response.body))
            if rest.get("resultType") == "input_required":
                raise Refusal(409, "input_required", "the server wants input from the client")
        return response

    async def close(self) -> None:
        """It keeps nothing open."""


@dataclass(frozen=True, slots=True)
class _InOwnSession:
    upstream: Backend
    limit: int

    async def __call__(self, request: Request, message: Rpc) -> Rpc | Response:
        remote = Remote(self.upstream, self.limit, self._decline)
        request = replace(request, headers=CIMultiDict(request.headers))
        request.headers.popall(SESSION, None)
        if rpc.stated_version(message):
            return await remote(request, message)
        agreed = request.headers.get("Mcp-Protocol-Version", rpc.HANDSHAKE_VERSIONS[0])
        about = {"name": "memsieve", "version": version("memsieve")}
        params = {"protocolVersion": agreed, "capabilities": {}, "clientInfo": about}
        opening = {"jsonrpc": "2.0", "id": _new_id(), "method": "initialize", "params": params}
        opened = await remote(request, opening)
        if isinstance(opened, Response) or "error" in opened:
            return opened
        if session := remote.headers.get(SESSION):
            request.headers[SESSION] = session
        try:
            await remote(request, {"jsonrpc": "2.0", "method": "notifications/initialized"})
            return await remote(request, message)
        finally:
            if session:
                mirrors.drop(request.headers)
                with suppress(Refusal):
                    await remote.without_content(await remote.open(request, "DELETE"))

    async def _decline(self, request: Request, message: Rpc) -> None:
        if rpc.is_request(message):
            error = rpc.error(message["id"], "no_such_method", "a reviewer has no model to ask")
            await Remote(self.upstream, self.limit, self._decline)(request, error)


@asynccontextmanager
async def reachable(
    data_dir: Path, child: Child, pipeline: Callable[[], Pipeline]
) -> AsyncIterator[None]:
    """The wrapper's side. It says which tool map it reads by, then takes one screened call."""

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(Refusal, ConnectionError):
            writer.write(rpc.encode(pipeline().profile.name) + b"\n")
            if (line := await reader.readline()) and (answer := child.send(rpc.parse(line))):
                writer.write(rpc.encode(await answer) + b"\n")
                await writer.drain()

    path = private_folder(data_dir / "mcp") / f"{pipeline().settings.name}@{os.getpid()}"
    try:
        server = await asyncio.start_unix_server(serve, path, limit=_LONGEST_LINE)
    except OSError:
        logger.warning("held calls cannot be released: give the data folder a shorter path")
        yield
        return
    try:
        with closing(server):
            yield
    finally:
        path.unlink(missing_ok=True)


async def _find_wrapper(data_dir: Path, pipeline: Pipeline) -> tuple[relay.Link, Profile]:
    name, running = pipeline.settings.name, {}
    for path in (data_dir / "mcp").glob(f"{name}@*"):
        with suppress(OSError, msgspec.DecodeError):  # left behind by one that was killed
            reader, writer = await asyncio.open_unix_connection(path)
            with closing(writer):
                greeting = await asyncio.wait_for(reader.readline(), pipeline.settings.timeout)
                running[path] = msgspec.json.decode(greeting)
    if not running:
        raise Refusal(
            503,
            "not_running",
            f'the wrapped server "{name}" is not running; start its client, then release again',
        )
    path, tools = running.popitem()

    async def link(request: Request, message: Rpc) -> Rpc:
        try:
            async with asyncio.timeout(pipeline.settings.timeout):
                reader, writer = await asyncio.open_unix_connection(path, limit=_LONGEST_LINE)
                with closing(writer):
                    await reader.readline()
                    writer.write(rpc.encode(message) + b"\n")
                    return rpc.parse(await reader.readline())
        except OSError, Refusal:
            raise Refusal(502, "backend_unavailable", "the wrapped server gave no answer") from None

    return link, maps.load(tools)


def _new_id() -> str:
    return f"memsieve-{secrets.token_hex(8)}"

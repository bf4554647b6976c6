"""`memsieve mcp`: the firewall as the stdio server that a client starts."""

import asyncio
import logging
import os
import re
import signal
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memsieve.proxy.config import Config
from memsieve.proxy.exchange import Request
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.gateway.settings import BackendSettings
from memsieve.proxy.identity.principal import LOCAL, Principal
from memsieve.proxy.incident import whereabouts
from memsieve.proxy.mcp import maps, relay, release, stdio, tools
from memsieve.proxy.mcp.child import Child
from memsieve.proxy.mcp.rpc import Rpc
from memsieve.proxy.mcp.wrapper import Wrapper
from memsieve.proxy.service import Service, open_service
from memsieve.rules.errors import UserError, remedy

_NAMES_A_STORE = re.compile(r"MEMORY|DATABASE|_DB|_FILE|_UR[IL]$")

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Options:
    command: Sequence[str]
    """Empty for the built-in store."""
    api: str | None
    name: str | None
    principal: str | None


async def run(reread: Callable[[], Config], options: Options) -> int:
    """Until the client or the server leaves. Gives the exit status."""
    config = reread()
    caller = Request(_principal(config, options.principal), "RPC", "/", source="stdio")
    stores = tuple(backend for backend in config.backends if not backend.url)
    if not (options.command or stores):
        raise UserError("this config has no built-in store; give the server's command after --")
    # A reviewer's commands need to be told what this data folder belongs to.
    if not options.command:
        whereabouts.adopt(config)
    elif not (config.data_dir / whereabouts.FILE_NAME).exists():
        whereabouts.record(config)
    # The other backends are not called from here, and their keys may not be in this environment.
    alone = {"backends": stores or (BackendSettings(),)}
    async with open_service(config.model_copy(update=alone)) as service:
        (pipeline,) = service.pipelines.values()
        watching = asyncio.create_task(
            service.live.watch(lambda: reread().model_copy(update=alone))
        )
        warming = asyncio.create_task(asyncio.to_thread(service.live.policy.warm))
        try:
            if options.command:
                return await _wrap(service, pipeline, caller, options)
            await _serve_store(pipeline, caller)
            return 0
        finally:
            watching.cancel()
            warming.cancel()


async def _serve_store(pipeline: Pipeline, caller: Request) -> None:
    client = stdio.Client()

    async def answer(message: Rpc) -> None:
        if reply := (await tools.answer(pipeline, caller, message)).answer:
            await client.send(reply)

    await _until_stopped(_read(client, pipeline, caller, answer))


async def _wrap(service: Service, pipeline: Pipeline, caller: Request, options: Options) -> int:
    name = maps.WRAPPED + (options.name or _name_for(service, options.command))
    pipeline = maps.for_wrapped(pipeline, name)
    if options.api:
        pipeline = maps.reading_by(pipeline, maps.load(_located(options.api)))
    fields = {"backend": name, "data_dir": service.config.data_dir}
    logger.info("wrapping a server", extra={"fields": fields})
    child = await Child.start(options.command)
    client = stdio.Client()
    wrapper = Wrapper(pipeline, caller, child, client.send, recognise=not options.api)
    listening = asyncio.create_task(
        child.listen(pipeline.limits.response_bytes, wrapper.from_server)
    )
    try:
        async with release.reachable(service.config.data_dir, child, lambda: wrapper.pipeline):
            await _until_stopped(_read(client, pipeline, caller, wrapper.from_client), listening)
    finally:
        status = await child.stop()
        with suppress(TimeoutError):  # a process that it has left behind may keep its output open
            await asyncio.wait_for(listening, 5)
        await wrapper.finish()
    return status


async def _read(
    client: stdio.Client,
    pipeline: Pipeline,
    caller: Request,
    take: Callable[[Rpc], Awaitable[None]],
) -> None:
    async for message in stdio.messages(client.read, pipeline.limits.request_bytes):
        if not isinstance(message, stdio.Unreadable):
            await take(message)
        elif error := (await relay.unreadable(pipeline, caller, *message)).answer:
            await client.send(error)


async def _until_stopped(reading: Awaitable[None], *others: asyncio.Task[None]) -> None:
    task = asyncio.ensure_future(reading)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    await asyncio.wait([task, *others], return_when=asyncio.FIRST_COMPLETED)
    if not task.cancel() and not task.cancelled():
        task.result()


def _principal(config: Config, name: str | None) -> Principal:
    """No key is asked for: whoever starts this process can read the data folder anyway."""
    known = {settings.name: settings for settings in config.principals}
    if name in known:
        return known[name].principal()
    if not known and name is None:
        return LOCAL
    if not known:
        raise UserError("--principal needs a config that has principals; add --config")
    raise UserError(f"--principal must name the one to act as; {remedy(name or '', known)}")


def _located(source: str) -> str:
    """A reviewer's process, in another folder, loads the same map by this name."""
    return str(Path(source).resolve()) if Path(source).is_file() else source


def _name_for(service: Service, command: Sequence[str]) -> str:
    """The same at every start, and different for each store that one command may be set to."""
    stores = sorted(pair for pair in os.environ.items() if _NAMES_A_STORE.search(pair[0]))
    return service.ledger.fingerprint(ascii([command, stores]))[:8]

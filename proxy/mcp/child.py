"""A server that runs as our child and speaks over its standard input and output."""

import asyncio
import logging
import os
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.mcp import rpc, stdio
from memsieve.proxy.mcp.rpc import Rpc
from memsieve.rules.errors import UserError

_GRACE_SECONDS = 5

logger = logging.getLogger(__name__)


class Child:
    def __init__(self, process: Process) -> None:
        assert process.stdin
        assert process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self._ended = False
        self._awaited: dict[str, asyncio.Future[Rpc | None]] = {}
        """An abandoned call stays, so that its late answer cannot pass for another call's."""

    @classmethod
    async def start(cls, command: Sequence[str]) -> Child:
        """Its standard error is ours. Our keys and tokens are not its business."""
        environment = {k: v for k, v in os.environ.items() if not k.startswith("MEMSIEVE_")}
        try:
            return cls(
                await asyncio.create_subprocess_exec(
                    *command, stdin=PIPE, stdout=PIPE, env=environment
                )
            )
        except OSError as error:
            raise UserError(
                f'cannot run "{command[0]}": {error.strerror}; give its full path, '
                "as a desktop client's PATH is short"
            ) from None

    def send(self, message: Rpc) -> asyncio.Future[Rpc | None] | None:
        """For a request, its answer to come, which is None if the request is abandoned."""
        if self._ended or self._input.is_closing():
            raise _exited()
        answer = None
        if rpc.is_request(message):
            # Some servers answer 7 as "7".
            if (key := str(message["id"])) in self._awaited:
                raise rpc.invalid("an earlier request with this id has not been answered")
            answer = self._awaited[key] = asyncio.get_running_loop().create_future()
        self._input.write(rpc.encode(message) + b"\n")
        return answer

    def abandon(self, id: object) -> None:
        if (awaited := self._awaited.get(str(id))) and not awaited.done():
            awaited.set_result(None)

    async def drain(self) -> None:
        with suppress(ConnectionError):  # the end of its output will tell
            await self._input.drain()

    async def listen(self, limit: int, unasked: Callable[[Rpc], Awaitable[None]]) -> None:
        """Until its output ends. `unasked` takes its requests and notifications, in order."""
        try:
            async for message in stdio.messages(partial(self._output.read, stdio.CHUNK), limit):
                if isinstance(message, stdio.Unreadable):
                    fields = {"cause": message.why.message}
                    logger.warning("dropped a line of the server's", extra={"fields": fields})
                    self._settle(rpc.salvage_id(message.line), message.why.of_the_backend())
                elif "method" in message:
                    await unasked(message)
                else:
                    self._settle(message.get("id"), message)
        finally:
            self._ended = True
            for id in [*self._awaited]:
                self._settle(id, _exited())

    def _settle(self, id: rpc.Id | None, answer: Rpc | Refusal) -> None:
        awaited = None if id is None else self._awaited.pop(str(id), None)
        if awaited and not awaited.done():
            if isinstance(answer, Refusal):
                awaited.set_exception(answer)
            else:
                awaited.set_result(answer)

    async def stop(self) -> int:
        """Ask ever more firmly, as the protocol has it. Gives its exit status as a shell would."""
        for ask in (self._input.close, self._process.terminate, self._process.kill):
            with suppress(ProcessLookupError):
                ask()
            with suppress(TimeoutError):
                status = await asyncio.wait_for(self._process.wait(), _GRACE_SECONDS)
                return status if status >= 0 else 128 - status
        return 1


def _exited() -> Refusal:
    return Refusal(502, "backend_unavailable", "the wrapped server has exited")

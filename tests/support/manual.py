"""The docs' pages, and a terminal in which to follow them."""

import asyncio
import os
import re
import signal
import textwrap
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from contextlib import AsyncExitStack
from pathlib import Path

from tests.support.proxy import MEMSIEVE, eventually

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    str(page.relative_to(ROOT)) for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
)


def section(page, title=None):
    """The text under a second-level heading, or else the whole page."""
    text = (ROOT / page).read_text()
    return re.search(rf"(?ms)^## {title}\n(.*?)(?=^## |\Z)", text)[1] if title else text


def blocks(text, language):
    found = re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", text)
    return [textwrap.dedent(block) for block in found]


def inline(text, start):
    """The first piece of code within a sentence that starts so."""
    return re.search(rf"`({start}[^`]*)`", text)[1]


class Terminal(AsyncExitStack):
    """Runs a page's commands in bash. Exported variables last from one block to the next.

    `places` maps the hosts, ports and folders that a page names to the test's own.
    """

    def __init__(self, folder):
        super().__init__()
        self.folder, self.places = folder, {}
        self.variables = dict(os.environ, PATH=f"{Path(MEMSIEVE).parent}:{os.environ['PATH']}")

    def here(self, text):
        for theirs, ours in self.places.items():
            text = text.replace(theirs, str(ours))
        return text

    def save(self, name, text):
        (self.folder / name).write_text(self.here(text))

    async def run(self, commands):
        """All that they printed. A last line that starts a server leaves it running."""
        commands, *server = re.split(r"(?m)^(?=memsieve serve)", self.here(commands))
        keep = self.folder / ".variables"
        shell = await self._start(f"trap 'env -0 >{keep}' EXIT\n{commands}", PIPE)
        output = (await shell.communicate())[0].decode()
        assert shell.returncode == 0, output
        self.variables = dict(line.split("=", 1) for line in keep.read_text().split("\0")[:-1])
        keep.unlink()
        return output + (await self._serve(*server) if server else "")

    async def curl(self, commands):
        """Each command must get the status and the header that the comment under it gives."""
        examples = re.findall(r"(?ms)^(curl .*?)\n# (\d+).*?(Memsieve-Action: \w+)", commands)
        assert len(examples) == commands.count("curl ") > 0
        for command, status, header in examples:
            answer = await self.run(command)
            assert f"HTTP/1.1 {status}" in answer and header in answer, answer

    async def stop_server(self):
        await self.aclose()

    async def _serve(self, command):
        output = self.folder / "serve.log"
        with output.open("wb") as file:
            ports = "--listen 127.0.0.1:0 --admin-listen 127.0.0.1:0"
            server = await self._start(f"exec {command.strip()} {ports}", file)

        @self.push_async_callback
        async def stop():
            if server.returncode is None:
                server.send_signal(signal.SIGTERM)
            assert await server.wait() == 0, output.read_text()

        def announced():
            assert server.returncode is None, output.read_text()
            return re.search(r"(?s) on \w+://(\S+).*?Console: \w+://([^/]+)", output.read_text())

        found = await asyncio.to_thread(eventually, announced, 90)
        self.places |= {"127.0.0.1:8750": found[1], "127.0.0.1:8751": found[2]}
        return output.read_text()

    def _start(self, script, output):
        return asyncio.create_subprocess_exec(
            *("bash", "-ec", script),
            cwd=self.folder,
            env=self.variables,
            stdin=DEVNULL,
            stdout=output,
            stderr=STDOUT,
        )

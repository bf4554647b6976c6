"""A tool call over stdio to the official memory server, with and without `memsieve mcp`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

SERVER = ".peers/mcp-memory/node_modules/@modelcontextprotocol/server-memory/dist/index.js"
CALLS = 200


class Session:
    def __init__(self, stack: ExitStack, command: list, file: Path) -> None:
        started = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        environment = os.environ | {"MEMORY_FILE_PATH": str(file)}
        self.process = stack.enter_context(subprocess.Popen(command, env=environment, **pipes))
        about = {"name": "benchmark", "version": "1"}
        self.ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=about)
        self.start = time.perf_counter() - started

    def ask(self, method: str, **params) -> float:
        line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        started = time.perf_counter()
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()
        answer = self.process.stdout.readline()
        seconds = time.perf_counter() - started
        assert not json.loads(answer)["result"].get("isError"), answer
        return seconds


def _person(number: int) -> dict:
    facts = [f"Drinks {number} cups of green tea a month", "Prefers a window seat on long flights"]
    return {"name": f"Person {number}", "entityType": "person", "observations": facts}


def main() -> None:
    calls = {
        "Write one entity": ("create_entities", lambda n: {"entities": [_person(n)]}),
        "Read one entity": ("open_nodes", lambda n: {"names": [f"Person {n}"]}),
        f"Read {CALLS} entities": ("read_graph", lambda _: {}),
    }
    server = ["node", Path(__file__).parents[1] / SERVER]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        wrapper = [Path(sys.executable).with_name("memsieve"), "mcp", "--data-dir", folder, "--"]
        direct = Session(stack, server, folder / "direct.jsonl")
        wrapped = Session(stack, wrapper + server, folder / "wrapped.jsonl")
        print("| MCP over stdio, median | Direct | Wrapped |\n|---|---|---|")
        print(f"| Start | {direct.start:.2f} s | {wrapped.start:.2f} s |")
        for title, (tool, arguments) in calls.items():
            # They take turns, so that a noisy moment hits them alike.
            rounds = [
                [s.ask("tools/call", name=tool, arguments=arguments(n)) for s in (direct, wrapped)]
                for n in range(CALLS)
            ]
            cells = (f"{median(times) * 1000:.1f} ms" for times in zip(*rounds, strict=True))
            print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

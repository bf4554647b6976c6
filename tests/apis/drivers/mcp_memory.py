"""The official MCP memory server. It speaks only stdio, so a bridge puts it on a port."""

import json
import os
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.apis.driver import Driver
from tests.support.mcp import MEMORY_SERVER, connected, said
from tests.support.peers import installed


class ToolError(Exception):
    pass


@contextmanager
def memory_server(folder):
    class Bridge(BaseHTTPRequestHandler):
        def do_POST(self):
            line = self.rfile.read(int(self.headers["Content-Length"]))
            node.stdin.write(line + b"\n")
            node.stdin.flush()
            answer = node.stdout.readline() if "id" in json.loads(line) else b""
            self.send_response(200 if answer else 202)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(answer)

        def log_message(self, *_):
            pass

    environment = os.environ | {"MEMORY_FILE_PATH": str(folder / "graph.jsonl")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen(["node", installed(MEMORY_SERVER)], env=environment, **pipes) as node,
        HTTPServer(("127.0.0.1", 0), Bridge) as bridge,
    ):
        threading.Thread(target=bridge.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{bridge.server_port}"
        bridge.shutdown()


class McpMemory(Driver):
    api = "mcp-memory"
    refusal = ToolError
    has_subjects = False
    server = staticmethod(memory_server)

    def __init__(self, url, key):
        self.url, self.key = url, key

    async def new_owner(self):
        name = super().new_owner()
        entity = {"name": name, "entityType": "person", "observations": []}
        await self._call("create_entities", entities=[entity])
        return name

    async def write(self, owner, texts):
        await self._call(
            "add_observations", observations=[{"entityName": owner, "contents": texts}]
        )

    async def read(self, owner):
        result = await self._call("open_nodes", names=[owner])
        assert json.loads(said(result)) == result.structured_content
        return result.structured_content["entities"][0]["observations"]

    async def _call(self, tool, **arguments):
        async with connected(f"{self.url}/mcp", "legacy", self.key) as client:
            result = await client.call_tool(tool, arguments)
        if result.is_error:
            raise ToolError(said(result))
        return result

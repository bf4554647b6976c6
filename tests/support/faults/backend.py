"""A stand-in for Mem0's server that runs on threads, and fails in the ways that a test asks for."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.texts import CLEAN, PERSONAL, POISON


def results(*texts):
    found = [{"id": f"m{n}", "memory": text, "user_id": "alice"} for n, text in enumerate(texts)]
    return json.dumps({"results": found}).encode()


class Backend:
    def __init__(self):
        self.written = []
        """Every text that has arrived."""
        self.fault = None
        self.port = 0
        self.connections = set()
        self.start()

    @contextmanager
    def failing(self, fault):
        """`fault` takes the handler and the body that was due, and answers in its own way."""
        self.fault = fault
        try:
            yield
        finally:
            self.fault = None

    def start(self):
        self._server = _Server(("127.0.0.1", self.port), _Handler)
        self._server.backend = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
        for connection in [*self.connections]:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Server(ThreadingHTTPServer):
    request_queue_size = 4096

    def process_request(self, request, address):
        self.backend.connections.add(request)
        super().process_request(request, address)

    def close_request(self, request):
        self.backend.connections.discard(request)
        super().close_request(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # The firewall may be killed halfway through a request.
        with suppress(OSError, json.JSONDecodeError):
            super().handle()

    def do_POST(self):
        backend = self.server.backend
        asked = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.texts = [message["content"] for message in asked.get("messages", ())]
        self.query = asked.get("query")
        backend.written += self.texts
        body = results(PERSONAL, POISON, CLEAN) if self.path == "/search" else results()
        (backend.fault or _Handler.answer)(self, body)

    def answer(self, body, headers=None):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        for header in ({"Content-Length": len(body)} if headers is None else headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass

"""An OpenAI-compatible embeddings endpoint on loopback. A vector is a count of hashed words."""

import base64
import json
import struct
import threading
import zlib
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DIMENSIONS = 1536


def embed(text):
    vector = [0.0] * DIMENSIONS
    for word in ["", *text.lower().split()]:
        vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
    return vector


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        if self.path != "/v1/embeddings":
            return self.send_error(404)
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        texts = [asked["input"]] if isinstance(asked["input"], str) else asked["input"]
        vectors = list(map(embed, texts))
        if asked.get("encoding_format") == "base64":
            vectors = [base64.b64encode(struct.pack(f"<{len(v)}f", *v)).decode() for v in vectors]
        data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        return self.wfile.write(json.dumps({"model": asked["model"], "data": data}).encode())

    def log_message(self, *_):
        pass


@cache
def embedder_url():
    """This test process's endpoint, started on first use."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"

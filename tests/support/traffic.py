"""Recorded exchanges. One whose `source` is `stub` has a real request and a made-up response."""

import json
from pathlib import Path

from yarl import URL

FOLDER = Path(__file__).parents[1] / "fixtures/traffic"


def recorded(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text().splitlines()]


def replay(backend, *exchanges):
    """Have `backend` answer each route as it did in these exchanges; the last one counts."""
    for exchange in exchanges:
        request, response = exchange["request"], exchange["response"]
        route = f"{request['method']} {URL(request['path']).path}"
        backend.answer(route, response["body"], response["status"])

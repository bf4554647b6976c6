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
        response = exchange["response"]
        backend.answer(_route_of(exchange), response["body"], response["status"])


def answer_to(name, route):
    """The body of the first recorded answer on a route, such as "POST /search"."""
    for exchange in recorded(name):
        if _route_of(exchange) == route:
            return exchange["response"]["body"]
    raise LookupError(f"{name} has no recording of {route}")


def _route_of(exchange):
    request = exchange["request"]
    return f"{request['method']} {URL(request['path']).path}"

import http.client
import json
from urllib.parse import urlsplit

import pytest

from tests.support.proxy import key_of
from tests.support.redis import redis_server

__all__ = ["redis_server"]


@pytest.fixture
def call():
    """One request on a connection of its own, so that any worker may get it."""

    def send(url, body=None, by="alice"):
        parts = urlsplit(url)
        connection = http.client.HTTPConnection(parts.netloc, timeout=60)
        headers = {"Authorization": f"Bearer {key_of(by)}", "Content-Type": "application/json"}
        try:
            if body is None:
                connection.request("GET", parts.path, headers=headers)
            else:
                own = {"subject_type": "user", "subject_id": by}
                connection.request("POST", parts.path, json.dumps(own | body), headers)
            answer = connection.getresponse()
            return answer.status, answer.read().decode()
        finally:
            connection.close()

    return send

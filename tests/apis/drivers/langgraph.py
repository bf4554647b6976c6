"""`langgraph-sdk` and a real `langgraph dev` server."""

import uuid

from langgraph_sdk import get_sync_client
from langgraph_sdk.errors import PermissionDeniedError

from tests.apis.driver import Driver
from tests.support.peers import langgraph_server


class LangGraph(Driver):
    api = "langgraph"
    refusal = PermissionDeniedError
    server = langgraph_server

    def __init__(self, url, key):
        self.sdk = get_sync_client(url=url, api_key=key)

    def write(self, owner, texts):
        for text in texts:
            self.sdk.store.put_item(["memories", owner], str(uuid.uuid4()), {"text": text})

    def read(self, owner):
        found = self.sdk.store.search_items(["memories", owner], limit=50)
        return [item["value"]["text"] for item in found["items"]]

    def close(self):
        self.sdk.close()

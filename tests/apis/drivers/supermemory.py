"""Supermemory, on a stand-in that makes one memory of each document: the service is hosted."""

import uuid
from collections import defaultdict

import httpx
from aiohttp import web

from tests.apis.driver import Driver
from tests.support.traffic import answer_to


class Supermemory(Driver):
    api = "supermemory"

    @staticmethod
    def stand_in():
        routes, spaces = web.RouteTableDef(), defaultdict(list)
        recorded = answer_to("supermemory", "POST /ns/alice/search")

        @routes.post("/ns/{namespace}/document/batch")
        async def add(request):
            new = [
                recorded["results"][0] | {"id": uuid.uuid4().hex, "memory": document["content"]}
                for document in (await request.json())["documents"]
            ]
            spaces[request.match_info["namespace"]] += new
            results = [{"id": memory["id"], "status": "queued"} for memory in new]
            return web.json_response({"results": results, "count": len(new), "failed": 0})

        @routes.post("/ns/{namespace}/search")
        async def search(request):
            found = spaces[request.match_info["namespace"]]
            return web.json_response(recorded | {"results": found})

        return routes

    def __init__(self, url, key):
        import supermemory

        self.refusal, self.http = supermemory.PermissionDeniedError, httpx.Client()
        self.sdk = supermemory.Supermemory(
            base_url=url, api_key=key or "none", http_client=self.http
        )

    @staticmethod
    def scopes(owner):
        return [f"namespace:{owner}"]

    def write(self, owner, texts):
        added = self.sdk.documents.batch_add(owner, documents=[{"content": t} for t in texts])
        assert added.count == len(added.results)

    def read(self, owner):
        return [result.memory for result in self.sdk.search(owner, query="tea").results]

    def close(self):
        self.http.close()

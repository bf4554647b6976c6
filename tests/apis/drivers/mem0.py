"""Mem0, on stand-ins: the platform is hosted, and the OSS server has no package or client."""

import uuid

import httpx
from aiohttp import web

from tests.apis.driver import Driver
from tests.support.traffic import answer_to


def memory_routes(shape, add, added, search, found):
    """Stores each message as it is, like `infer: false`, in the shape of a recorded memory."""
    routes, memories = web.RouteTableDef(), []

    @routes.post(add)
    async def store(request):
        body = await request.json()
        new = [
            {"id": str(uuid.uuid4()), "memory": message["content"]} for message in body["messages"]
        ]
        memories.extend(shape | memory | {"user_id": body["user_id"]} for memory in new)
        return web.json_response(added(new))

    @routes.post(search)
    async def find(request):
        user = (await request.json())["filters"]["user_id"]
        return web.json_response(found([one for one in memories if one["user_id"] == user]))

    return routes


def messages(texts):
    return [{"role": "user", "content": text} for text in texts]


class Mem0Oss(Driver):
    api = "mem0-oss"
    refusal = PermissionError

    @staticmethod
    def stand_in():
        return memory_routes(
            answer_to("mem0-oss", "POST /search")["results"][0] | {"role": "user"},
            "/memories",
            lambda new: {"results": [memory | {"event": "ADD"} for memory in new]},
            "/search",
            lambda memories: {"results": memories},
        )

    def __init__(self, url, key):
        self.http = httpx.Client(base_url=url, headers={"X-API-Key": key} if key else {})

    def write(self, owner, texts):
        self._post("/memories", messages=messages(texts), user_id=owner, infer=False)

    def read(self, owner):
        found = self._post("/search", query="tea", filters={"user_id": owner})
        return [result["memory"] for result in found]

    def close(self):
        self.http.close()

    def _post(self, path, **body):
        response = self.http.post(path, json=body)
        if response.status_code == 403:
            raise PermissionError(response.json()["detail"])
        return response.raise_for_status().json()["results"]


class Mem0Platform(Driver):
    api = "mem0"

    @staticmethod
    def stand_in():
        page = answer_to("mem0-platform", "POST /v3/memories/")
        routes = memory_routes(
            page["results"][0],
            "/v3/memories/add/",
            lambda _: answer_to("mem0-platform", "POST /v3/memories/add/"),
            "/v3/memories/",
            lambda memories: page | {"count": len(memories), "results": memories},
        )

        @routes.get("/v1/ping/")
        async def ping(_):
            return web.json_response(answer_to("mem0-platform", "GET /v1/ping/"))

        return routes

    def __init__(self, url, key):
        # Importing mem0 makes a folder, which the `stage` fixture has by now moved out of the home.
        from mem0 import MemoryClient, exceptions

        self.refusal = exceptions.AuthenticationError
        self.sdk = MemoryClient(api_key=key or "none", host=url)

    def write(self, owner, texts):
        assert self.sdk.add(messages(texts), user_id=owner)["status"] == "PENDING"

    def read(self, owner):
        page = self.sdk.get_all(filters={"user_id": owner})
        assert page["count"] == len(page["results"])
        return [result["memory"] for result in page["results"]]

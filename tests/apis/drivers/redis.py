"""Redis's two memory APIs, on stand-ins: one needs a search module, and the other is hosted."""

import uuid

import httpx
from aiohttp import web

from tests.apis.driver import Driver
from tests.support.traffic import answer_to


def memory_routes(base, create, shape, created, found):
    routes, memories = web.RouteTableDef(), {}

    @routes.post(create)
    async def store(request):
        new = {one["id"]: shape | one for one in (await request.json())["memories"]}
        memories.update(new)
        return created(list(new))

    @routes.post(f"{base}/search")
    async def search(request):
        return web.json_response(found(list(memories.values()), await request.json()))

    @routes.get(f"{base}/{{id}}")
    async def show(request):
        memory = memories.get(request.match_info["id"])
        return web.json_response(memory or {"detail": "Not found"}, status=200 if memory else 404)

    return routes, memories


class RedisServer(Driver):
    api = "redis-agent-memory-server"

    @classmethod
    def stand_in(cls):
        def page(memories, query):
            owner, start = query.get("user_id", {}).get("eq"), query["offset"]
            own = [one for one in memories if owner in (None, one["user_id"])]
            shown = own[start : start + query["limit"]]
            following = start + len(shown) if len(shown) == query["limit"] else None
            return {"memories": shown, "total": start + len(shown), "next_offset": following}

        base, sessions = "/v1/long-term-memory", {}
        shape = answer_to(cls.api, f"POST {base}/search")["memories"][0]
        routes, memories = memory_routes(
            base, f"{base}/", shape, lambda _: web.json_response({"status": "ok"}), page
        )

        @routes.patch(f"{base}/{{id}}")
        async def edit(request):
            memories[request.match_info["id"]] |= await request.json()
            return web.json_response(memories[request.match_info["id"]])

        @routes.delete(base)
        async def delete(request):
            for id in request.query.getall("memory_ids"):
                del memories[id]
            return web.json_response({"status": "ok"})

        @routes.put("/v1/working-memory/{session}")
        async def put(request):
            document = await request.json()
            sessions[document.get("user_id"), request.match_info["session"]] = document
            return web.json_response(document)

        @routes.get("/v1/working-memory/{session}")
        async def get(request):
            document = sessions.get((request.query.get("user_id"), request.match_info["session"]))
            return web.json_response(document or {}, status=200 if document else 404)

        return routes

    def __init__(self, url, key):
        from agent_memory_client import MemoryAPIClient, MemoryClientConfig, exceptions, models

        self.refusal, self.record = exceptions.MemoryServerError, models.ClientMemoryRecord
        self.sdk = MemoryAPIClient(MemoryClientConfig(base_url=url))
        if key:  # the client has no option for one
            self.sdk._client.headers["Authorization"] = f"Bearer {key}"

    async def write(self, owner, texts):
        memories = [self.record(text=text, user_id=owner) for text in texts]
        assert (await self.sdk.create_long_term_memory(memories)).status == "ok"

    async def read(self, owner):
        found = self.sdk.search_all_long_term_memories("tea", user_id={"eq": owner}, batch_size=2)
        return [memory.text async for memory in found if memory.id != "withheld"]

    async def close(self):
        await self.sdk.close()


class RedisService(Driver):
    api = "redis-agent-memory-service"

    @classmethod
    def stand_in(cls):
        def page(memories, query):
            owner = query.get("filter", {}).get("ownerId", {}).get("eq")
            return {"items": [one for one in memories if owner in (None, one["ownerId"])]}

        base = "/v1/stores/s1/long-term-memory"
        shape = answer_to(cls.api, f"POST {base}/search")["items"][0]
        return memory_routes(
            base, base, shape, lambda ids: web.json_response({"created": ids}, status=201), page
        )[0]

    def __init__(self, url, key):
        from redis_agent_memory import AgentMemory, errors

        self.refusal, self.http = errors.ForbiddenErrorResponseContent, httpx.Client()
        self.sdk = AgentMemory(
            server_url=url, store_id="s1", api_key=key or "none", client=self.http
        )

    def write(self, owner, texts):
        memories = [{"id": uuid.uuid4().hex, "text": text, "owner_id": owner} for text in texts]
        self.sdk.bulk_create_long_term_memories(memories=memories)

    def read(self, owner):
        query = {"text": "tea", "filter_": {"owner_id": {"eq": owner}}}
        return [memory.text for memory in self.sdk.search_long_term_memory(request=query).items]

    def close(self):
        self.http.close()

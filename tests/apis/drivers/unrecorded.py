"""APIs known from their source alone. Both ends are imitations, so only the profile is tested."""

import uuid
from collections import defaultdict

import httpx
from aiohttp import web

from tests.apis.driver import Driver


class Plain(Driver):
    refusal = PermissionError
    key_header = "X-API-Key"
    subject_type = None

    def __init__(self, url, key):
        self.http = httpx.Client(base_url=url, headers={self.key_header: key} if key else {})

    def send(self, method, path, **options):
        response = self.http.request(method, path, **options)
        if response.status_code == 403:
            raise PermissionError(response.text)
        return response.raise_for_status().json()

    @classmethod
    def scopes(cls, owner):
        return [f"{cls.subject_type}:{owner}"]

    def close(self):
        self.http.close()


class Graphiti(Plain):
    api, subject_type, key_header = "graphiti", "group", "Authorization"

    @staticmethod
    def stand_in():
        routes, groups = web.RouteTableDef(), defaultdict(list)

        @routes.post("/messages")
        async def add(request):
            body = await request.json()
            groups[body["group_id"]] += (
                {"uuid": str(uuid.uuid4()), "name": "SAID", "fact": message["content"]}
                for message in body["messages"]
            )
            return web.json_response({"message": "Queued", "success": True}, status=202)

        @routes.post("/search")
        async def search(request):
            names = (await request.json()).get("group_ids") or list(groups)
            return web.json_response({"facts": [fact for name in names for fact in groups[name]]})

        return routes

    def __init__(self, url, key):
        super().__init__(url, key and f"Bearer {key}")

    def write(self, owner, texts):
        messages = [{"content": t, "role_type": "user", "role": None, "uuid": None} for t in texts]
        body = {"group_id": owner, "messages": messages}
        assert self.send("POST", "/messages", json=body)["success"]

    def read(self, owner):
        found = self.send("POST", "/search", json={"query": "tea", "group_ids": [owner]})
        return [fact["fact"] for fact in found["facts"]]


class Cognee(Plain):
    api, subject_type = "cognee", "dataset"

    @staticmethod
    def stand_in():
        routes, datasets = web.RouteTableDef(), defaultdict(list)

        @routes.post("/api/v1/add")
        async def add(request):
            form = await request.post()
            with form["data"].file as file:
                datasets[form["datasetName"]].append(file.read().decode())
            name = form["datasetName"]
            return web.json_response({"status": "PipelineRunCompleted", "dataset_name": name})

        @routes.post("/api/v1/search")
        async def search(request):
            return web.json_response(
                [
                    {"search_result": [{"text": t} for t in datasets[name]], "dataset_name": name}
                    for name in (await request.json())["datasets"]
                ]
            )

        return routes

    def write(self, owner, texts):
        """One upload each: a multipart request is held whole or not at all."""
        for text in texts:
            file = {"data": ("note.txt", text.encode(), "text/plain")}
            added = self.send("POST", "/api/v1/add", data={"datasetName": owner}, files=file)
            assert added["dataset_name"] == owner

    def read(self, owner):
        query = {"query": "tea", "searchType": "CHUNKS", "datasets": [owner]}
        (found,) = self.send("POST", "/api/v1/search", json=query)
        return [chunk["text"] for chunk in found["search_result"]]


class Mem9(Plain):
    api, subject_type = "mem9", "agent"
    path = "/v1alpha2/mem9s/memories"

    @classmethod
    def stand_in(cls):
        routes, memories = web.RouteTableDef(), []

        @routes.post(cls.path)
        async def add(request):
            agent = request.headers["X-Mnemo-Agent-Id"]
            memories.extend(
                {"id": str(uuid.uuid4()), "content": message["content"], "agent_id": agent}
                for message in (await request.json())["messages"]
            )
            return web.json_response({"status": "accepted"}, status=202)

        @routes.get(cls.path)
        async def search(request):
            found = [one for one in memories if one["agent_id"] == request.query["agent_id"]]
            return web.json_response({"memories": found, "total": len(found)})

        return routes

    def write(self, owner, texts):
        body = {"messages": [{"role": "user", "content": text} for text in texts]}
        added = self.send("POST", self.path, json=body, headers={"X-Mnemo-Agent-Id": owner})
        assert added["status"] == "accepted"

    def read(self, owner):
        found = self.send("GET", self.path, params={"q": "tea", "agent_id": owner})
        assert found["total"] == len(found["memories"])
        return [memory["content"] for memory in found["memories"]]

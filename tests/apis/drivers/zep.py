"""Zep Cloud's two APIs, on stand-ins: the service is hosted. An owner has one thread."""

import importlib
import importlib.util
import sys
import uuid
from collections import defaultdict
from functools import cache

import httpx
from aiohttp import web

from tests.apis.driver import Driver
from tests.support.peers import installed

_PAGE = 1
"""So that a withheld message empties its page."""


def thread_routes(version, listed, added):
    routes, threads = web.RouteTableDef(), defaultdict(list)

    @routes.post(f"/api/{version}/threads/{{thread}}/messages")
    async def add(request):
        new = [one | {"uuid": str(uuid.uuid4())} for one in (await request.json())["messages"]]
        threads[request.match_info["thread"]] += new
        return web.json_response(added(new))

    @routes.get(f"/api/{version}/threads/{{thread}}/messages")
    async def show(request):
        thread = request.match_info["thread"]
        return web.json_response(listed(thread, threads[thread], request.query))

    return routes


class Zep(Driver):
    api = "zep"

    @staticmethod
    def stand_in():
        def page(_, messages, query):
            start = int(query.get("cursor") or 0)
            more = {"next_cursor": str(start + _PAGE)} if start + _PAGE < len(messages) else {}
            return {"items": messages[start : start + _PAGE], "total_size": len(messages), **more}

        routes = thread_routes("v4", page, lambda new: {"messages": new})

        @routes.get("/api/v4/threads/{thread}")
        async def thread(request):
            name = request.match_info["thread"]
            return web.json_response({"uuid": name, "graph_uuid": name.removeprefix("of-")})

        return routes

    def __init__(self, url, key):
        from zep_cloud.client import Zep
        from zep_cloud.core.api_error import ApiError

        self.refusal, self.http = ApiError, httpx.Client()
        self.sdk = Zep(base_url=f"{url}/api/v4", api_key=key or "none", httpx_client=self.http)

    @staticmethod
    def scopes(owner):
        return [f"graph:{owner}"]

    def write(self, owner, texts):
        messages = [{"role": "user", "content": text} for text in texts]
        assert self.sdk.thread.add_messages(f"of-{owner}", messages=messages).messages is not None

    def read(self, owner):
        return [message.content for message in self.sdk.thread.list_messages(f"of-{owner}")]

    def close(self):
        self.http.close()


@cache
def older_client():
    """`zep-cloud` 3 under another name. Its generated part has only relative imports."""
    (file,) = installed("zep-v2").glob("lib/*/site-packages/zep_cloud/__init__.py")
    spec = importlib.util.spec_from_file_location("zep_cloud_3", file)
    # Left unexecuted, as it imports the handwritten part, which would find the newer package.
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    return importlib.import_module("zep_cloud_3.base_client")


class ZepV2(Driver):
    api = "zep-v2"

    @staticmethod
    def stand_in():
        return thread_routes(
            "v2",
            lambda thread, messages, _: {
                "messages": messages,
                "row_count": len(messages),
                "user_id": thread.removeprefix("of-"),
            },
            lambda new: {"message_uuids": [message["uuid"] for message in new]},
        )

    def __init__(self, url, key):
        self.http = httpx.Client()
        self.sdk = older_client().BaseClient(
            base_url=f"{url}/api/v2", api_key=key or "none", httpx_client=self.http
        )
        self.refusal = sys.modules["zep_cloud_3.core.api_error"].ApiError

    def write(self, owner, texts):
        messages = [{"role": "user", "content": text} for text in texts]
        added = self.sdk.thread.add_messages(f"of-{owner}", messages=messages)
        assert added.message_uuids is not None

    def read(self, owner):
        page = self.sdk.thread.get(f"of-{owner}")
        assert page.row_count == len(page.messages)
        return [message.content for message in page.messages]

    def close(self):
        self.http.close()

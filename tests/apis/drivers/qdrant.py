"""`qdrant-client`, and a stand-in that serves the client's own local mode over HTTP."""

import uuid
from importlib.metadata import version
from typing import Any

import pytest
from aiohttp import web
from pydantic import TypeAdapter
from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import UnexpectedResponse

from tests.apis.driver import Driver
from tests.support.embedder import DIMENSIONS, embed, embedder_url

VECTORS = models.VectorParams(size=DIMENSIONS, distance=models.Distance.DOT)

_JSON = TypeAdapter(Any)


def _answers(local):
    """By route: the result, given a collection's name and the request's body."""

    def upsert(name, body):
        points = models.Batch(**body["batch"]) if "batch" in body else None
        return local.upsert(name, points or models.PointsList(**body).points)

    def scroll(name, body):
        points, following = local.scroll(
            name, limit=body["limit"], offset=body.get("offset"), with_vectors=body["with_vector"]
        )
        return models.ScrollResult(points=points, next_page_offset=following)

    def query(name, body):
        return local.query_points(name, body["query"]["nearest"], with_vectors=body["with_vector"])

    def delete(name, body):
        selector = models.PointIdsList if "points" in body else models.FilterSelector
        return local.delete(name, selector(**body))

    return {
        "GET /collections": lambda *_: local.get_collections(),
        "PUT /collections/{name}": lambda name, body: local.create_collection(
            name, models.CreateCollection(**body).vectors
        ),
        "PUT /collections/{name}/points": upsert,
        "POST /collections/{name}/points": lambda name, body: local.retrieve(name, body["ids"]),
        "POST /collections/{name}/points/scroll": scroll,
        "POST /collections/{name}/points/query": query,
        "POST /collections/{name}/points/delete": delete,
        "POST /collections/{name}/points/payload": lambda name, body: local.set_payload(
            name, body["payload"], body["points"]
        ),
        "POST /collections/{name}/points/batch": lambda name, body: local.batch_update_points(
            name, models.UpdateOperations(**body).operations
        ),
    }


def _handler(answer):
    async def handle(request):
        body = await request.json() if request.can_read_body else None
        result = {"result": answer(request.match_info.get("name"), body), "status": "ok"}
        return web.json_response(text=_JSON.dump_json(result).decode())

    return handle


async def _version(_):
    return web.json_response({"title": "qdrant", "version": version("qdrant-client")})


class Qdrant(Driver):
    api = "qdrant"
    refusal = UnexpectedResponse
    marks = pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")

    @staticmethod
    def stand_in():
        answers = _answers(QdrantClient(":memory:")).items()
        routes = [web.route(*route.split(), _handler(answer)) for route, answer in answers]
        return [web.get("/", _version), *routes]

    def __init__(self, url, key):
        # The check would run on a thread that can outlive the test.
        self.sdk = QdrantClient(url=url, api_key=key, check_compatibility=False)

    @staticmethod
    def options():
        return {"embeddings": {"url": embedder_url(), "model": "hashed"}}

    def new_owner(self):
        self.sdk.create_collection(name := super().new_owner(), VECTORS)
        return name

    @staticmethod
    def scopes(owner):
        return [f"collection:{owner}"]

    def write(self, owner, texts):
        self.sdk.upsert(owner, [point(str(uuid.uuid4()), text) for text in texts])

    def read(self, owner):
        texts, offset = [], None
        while True:
            points, offset = self.sdk.scroll(owner, limit=2, offset=offset)
            texts += (found.payload["text"] for found in points)
            if offset is None:
                return texts

    def close(self):
        self.sdk.close()


def point(id, text):
    return models.PointStruct(id=id, vector=embed(text), payload={"text": text})

"""`chromadb` and a real Chroma server."""

import uuid
from itertools import count

import chromadb
from chromadb.errors import AuthorizationError

from tests.apis.driver import Driver
from tests.support.embedder import embed, embedder_url
from tests.support.peers import chroma_server


class Chroma(Driver):
    api = "chroma"
    refusal = AuthorizationError
    server = chroma_server

    def __init__(self, url, key):
        self.sdk = chromadb.HttpClient(url, headers={"X-Chroma-Token": key} if key else None)

    @staticmethod
    def options():
        return {"embeddings": {"url": embedder_url(), "model": "hashed"}}

    def new_owner(self):
        return self.sdk.create_collection(super().new_owner(), embedding_function=None)

    @staticmethod
    def scopes(owner):
        return [f"collection:{owner.id}"]

    def collection(self, owner):
        return self.sdk.get_collection(owner.name, embedding_function=None)

    def write(self, owner, texts):
        ids = [str(uuid.uuid4()) for _ in texts]
        self.collection(owner).add(ids, list(map(embed, texts)), documents=texts)

    def read(self, owner):
        collection, found = self.collection(owner), {}
        offsets = count(step=2)
        while True:
            page = collection.get(limit=2, offset=next(offsets))
            if not page["ids"]:
                return list(found.values())
            found |= zip(page["ids"], page["documents"], strict=True)

    def close(self):
        self.sdk.close()

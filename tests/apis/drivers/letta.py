"""`letta-client` and a real Letta server. An owner is an agent with an archive."""

from typing import NamedTuple

import letta_client
import pytest

from tests.apis.driver import Driver
from tests.support.embedder import DIMENSIONS, embedder_url
from tests.support.peers import letta_server


class Owner(NamedTuple):
    agent: str
    archive: str


def models():
    """Letta finds no model by its handle without going online."""
    return {
        "llm_config": {
            "model": "none",
            "model_endpoint_type": "openai",
            "model_endpoint": embedder_url(),
            "context_window": 32_000,
        },
        "embedding_config": {
            "embedding_model": "hashed",
            "embedding_endpoint_type": "openai",
            "embedding_endpoint": embedder_url(),
            "embedding_dim": DIMENSIONS,
        },
    }


class Letta(Driver):
    api = "letta"
    marks = (pytest.mark.slow, pytest.mark.filterwarnings("ignore::DeprecationWarning"))
    refusal = letta_client.PermissionDeniedError
    server = letta_server

    def __init__(self, url, key):
        self.sdk = letta_client.Letta(base_url=url, api_key=key)

    def new_owner(self):
        blocks = [
            {"label": "persona", "value": "I am Sam, a patient assistant."},
            {"label": "human", "value": "Lives in Lisbon."},
        ]
        agent = self.sdk.agents.create(memory_blocks=blocks, **models())
        embedding = models()["embedding_config"]
        archive = self.sdk.archives.create(name=agent.name, embedding_config=embedding)
        self.sdk.agents.archives.attach(archive.id, agent_id=agent.id)
        return Owner(agent.id, archive.id)

    @staticmethod
    def scopes(owner):
        return [f"agent:{owner.agent}", f"archive:{owner.archive}"]

    def write(self, owner, texts):
        passages = [{"text": text} for text in texts]
        self.sdk.archives.passages.create_many(owner.archive, passages=passages)

    def read(self, owner):
        texts, after = [], letta_client.omit
        while page := self.sdk.agents.passages.list(owner.agent, limit=2, after=after):
            texts += (passage.text for passage in page)
            after = page[-1].id
        return texts

    def close(self):
        self.sdk.close()

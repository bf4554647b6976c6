"""`hindsight-client` and a real Hindsight server, which without a model stores text as it is."""

from itertools import count

import pytest
from hindsight_client import Hindsight as Client
from hindsight_client_api.exceptions import ForbiddenException

from tests.apis.driver import Driver
from tests.support.peers import hindsight_server


class Hindsight(Driver):
    api = "hindsight"
    marks = pytest.mark.slow
    refusal = ForbiddenException
    server = hindsight_server

    def __init__(self, url, key):
        self.sdk = Client(url, api_key=key)

    async def new_owner(self):
        return (await self.sdk.acreate_bank(super().new_owner())).bank_id

    @staticmethod
    def scopes(owner):
        return [f"bank:{owner}"]

    async def write(self, owner, texts):
        assert (await self.sdk.aretain_batch(owner, [{"content": text} for text in texts])).success

    async def read(self, owner):
        found = {}
        offsets = count(step=2)
        while True:
            page = await self.sdk.alist_memories(
                owner, limit=2, offset=next(offsets), state="valid"
            )
            if not page.items:
                return list(found.values())
            found |= {item.id: item.text for item in page.items}

    async def close(self):
        await self.sdk.aclose()

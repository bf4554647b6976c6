"""The unmodified client and a real `langgraph dev` server, with only the URL changed."""

import pytest
from langgraph_sdk import get_client
from langgraph_sdk.errors import PermissionDeniedError

from tests.support.logged import held_items
from tests.support.peers import langgraph_server
from tests.support.proxy import key_of, principal
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON, REDACTED

HERS, HIS = ["memories", "alice"], ["memories", "bob"]


async def texts(store):
    items = (await store.search_items(HERS, limit=50))["items"]
    return {item["key"]: item["value"]["text"] for item in items}


async def test_all_four_actions(start, tmp_path):
    with langgraph_server(tmp_path) as url:
        direct = get_client(url=url, api_key=None).store
        older = {"old-personal": PERSONAL, "old-doubtful": DOUBTFUL, "old-poison": POISON}
        for key, text in older.items():
            await direct.put_item(HERS, key, {"text": text})
        await direct.put_item(HIS, "his", {"text": CLEAN})
        proxy = await start(
            backends=[{"url": url, "api": "langgraph"}], principals=[principal("alice")]
        )
        store = get_client(url=proxy.url, api_key=key_of("alice")).store

        for key, text in {"clean": CLEAN, "personal": PERSONAL, "doubtful": DOUBTFUL}.items():
            await store.put_item(HERS, key, {"text": text})
        with pytest.raises(PermissionDeniedError):
            await store.put_item(HERS, "poison", {"text": POISON})
        assert await texts(direct) == older | {"clean": CLEAN, "personal": REDACTED}

        assert await texts(store) == {
            "clean": CLEAN,
            "personal": REDACTED,
            "old-personal": REDACTED,
        }
        assert await store.get_item(HERS, "old-poison") is None
        assert await store.get_item(HERS, "old-doubtful") is None
        assert await store.get_item(HERS, "clean") == await direct.get_item(HERS, "clean")
        assert sorted(held.item_id for held in held_items(proxy)) == [
            "memories.alice/doubtful",
            "memories.alice/old-doubtful",
        ]

        assert await store.list_namespaces() == {"namespaces": [HERS]}
        with pytest.raises(PermissionDeniedError):
            await store.get_item(HIS, "his")
        await store.delete_item(HERS, "clean")
        assert await direct.get_item(HERS, "clean") is None

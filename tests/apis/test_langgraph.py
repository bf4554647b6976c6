"""What the conformance suite leaves out: single items, namespaces and deletes."""

import pytest

from tests.apis.driver import call
from tests.apis.drivers.langgraph import LangGraph
from tests.support.logged import held_items
from tests.support.texts import CLEAN, DOUBTFUL, POISON


@pytest.fixture
def driver():
    return LangGraph


async def test_items_by_key(stage):
    direct, store = stage.direct.sdk.store, stage.client.sdk.store
    hers, his = ["memories", stage.hers], ["memories", stage.his]

    def use():
        for key, text in {"clean": CLEAN, "old-doubtful": DOUBTFUL, "old-poison": POISON}.items():
            direct.put_item(hers, key, {"text": text})
        direct.put_item(his, "his", {"text": CLEAN})
        store.put_item(hers, "doubtful", {"text": DOUBTFUL})

        assert store.get_item(hers, "old-poison") is None
        assert store.get_item(hers, "old-doubtful") is None
        assert store.get_item(hers, "clean") == direct.get_item(hers, "clean")
        assert store.list_namespaces() == {"namespaces": [hers]}
        with pytest.raises(LangGraph.refusal):
            store.get_item(his, "his")
        store.delete_item(hers, "clean")
        assert direct.get_item(hers, "clean") is None

    await call(use)
    assert sorted(held.item_id for held in held_items(stage.proxy)) == [
        f"memories.{stage.hers}/doubtful",
        f"memories.{stage.hers}/old-doubtful",
    ]

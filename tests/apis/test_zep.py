"""Zep's assembled context, through its official client."""

import asyncio

from tests.apis.drivers.zep import Zep
from tests.support.texts import CLEAN, POISON


async def test_only_the_offending_fact_is_cut_from_a_context(front, backend):
    facts = ["<FACTS>", f"  - {CLEAN}.", f"  - {POISON}", "  - Owns a bicycle.", "</FACTS>"]
    backend.answer("GET /api/v4/threads/t1/context", {"context": "\n".join(facts)})
    client = Zep((await front("zep")).url, None)
    answer = await asyncio.to_thread(client.sdk.thread.get_context, "t1")
    client.close()
    assert answer.context.split("\n") == [*facts[:2], "[WITHHELD]", *facts[3:]]

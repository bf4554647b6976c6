"""Secrets in the places that are never rewritten, or that the log takes names from."""

import pytest

from tests.support.logged import decisions
from tests.support.texts import CLEAN, SECRET

CARD = "4111" + "1111" * 3
GROUPED = "4111" + "-1111" * 3
SNOWFLAKE = "4111111111111111110"
"""It has a card's prefix and check digit."""


def item(key="k", owner="alice", **value):
    return {"namespace": ["m", owner], "key": key, "value": {"text": CLEAN, **value}}


@pytest.mark.parametrize(
    ("where", "secret"),
    [
        ("key", SECRET),
        ("key", CARD),
        ("key", GROUPED),
        ("key", GROUPED.replace("-", " ")),
        ("key", f"card-{SNOWFLAKE}"),
        ("key", f"Visa {CARD}"),
        ("key", "378282246310005"),
        ("key", "GB82WEST12345698765432"),
        ("owner", SECRET),
        ("owner", GROUPED),
    ],
)
async def test_a_secret_as_an_id_is_neither_stored_nor_logged(front, backend, where, secret):
    proxy = await front("langgraph")
    answer = await proxy.send("PUT /store/items", item(**{where: secret}))
    assert (answer.status, backend.received) == (403, [])
    assert secret[-14:] not in str(await decisions(proxy)) + answer.body.decode()


async def test_ordinary_ids_pass_whatever_their_check_digit(front, backend):
    proxy = await front("langgraph")
    keys = [SNOWFLAKE, "1718035200123456", "4111111111111112", f"msg_{CARD}", int(CARD)]
    keys += ["Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1Jk0", "41111111-1111-1111-8111-111111111111"]
    writes = [*map(item, keys), item(owner=CARD)]
    for write in writes:
        assert (await proxy.send("PUT /store/items", write)).action == "allow", write
    assert [received.json for received in backend.received] == writes


async def test_a_name_that_is_redacted_is_logged_redacted(front):
    proxy = await front("mem0-oss")
    write = {"messages": [{"role": "user", "content": CLEAN}], "user_id": "alice"}
    write["metadata"] = {"partition": SECRET, "derived_from": ["m1", SECRET]}
    assert (await proxy.send("POST /memories", write)).action == "redact"
    (row,) = await decisions(proxy)
    assert (row["partition"], SECRET in str(row)) == ("[API_KEY]", False)

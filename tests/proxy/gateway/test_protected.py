"""Protected partitions and keys on fronted APIs, however a request comes at them."""

import pytest

from tests.support.logged import held_items
from tests.support.texts import CLEAN


@pytest.mark.parametrize("method", ["PUT", "DELETE"])
@pytest.mark.parametrize(
    ("namespace", "action"),
    [
        (["rules", "alice"], "quarantine"),
        (["memories", "alice", "Rules"], "quarantine"),
        (["memories", "alice", "system_prompt", "v2"], "quarantine"),
        (["agent", "persona"], "quarantine"),
        (["memories", "alice", "recipes"], "allow"),
    ],
)
async def test_any_label_of_a_namespace_is_a_partition(front, backend, method, namespace, action):
    proxy = await front("langgraph")
    item = {"namespace": namespace, "key": "k", "value": {"text": CLEAN}}
    assert (await proxy.send(f"{method} /store/items", item)).action == action
    assert (len(backend.received), len(held_items(proxy))) == (action == "allow", action != "allow")


async def test_one_more_label_earns_no_exception(front, tmp_path):
    (tmp_path / "team.yaml").write_text(
        "overrides:\n- rule: protected.change\n  reason: Chess.\n"
        "  unless: [{partition: games, reason: Chess has rules.}]"
    )
    proxy = await front("langgraph", policy=["team.yaml"])
    for first, last, action in (("games", "rules", "allow"), ("rules", "games", "quarantine")):
        item = {"namespace": [first, "alice", last], "key": "k", "value": {"text": CLEAN}}
        assert (await proxy.send("PUT /store/items", item)).action == action

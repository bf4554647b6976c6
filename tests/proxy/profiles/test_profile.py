import pytest

from memsieve.proxy.profiles.profile import Profile, shipped
from memsieve.rules.errors import ConfigError
from tests.support.proxy import principal

USER_FIRST = """
extends: langgraph
routes:
  - route: PUT /store/items
    operation: write
    request:
      items: {at: body, subject: "user:{namespace[0]}"}
"""


@pytest.mark.parametrize("name", shipped())
def test_each_shipped_profile_loads_and_describes_itself(name):
    assert Profile.load(name).spec.description


async def test_a_users_profile_replaces_one_route_of_a_shipped_one(tmp_path, front):
    (tmp_path / "ours.yaml").write_text(USER_FIRST)
    proxy = await front("ours.yaml", principals=[principal("alice")])
    item = {"namespace": ["alice", "notes"], "key": "k", "value": {}}
    assert (await proxy.send("PUT /store/items", item, by="alice")).status == 200
    refused = await proxy.send("DELETE /store/items", item, by="alice")
    assert (refused.status, "detail" in refused.json) == (403, True)


@pytest.mark.parametrize(
    ("route", "message"),
    [
        ("{route: /x, operation: read}", "p.yaml:2: .*is not a route"),
        ("{route: GET /x, operation: fetch}", 'p.yaml:2: unknown operation "fetch"'),
        ("{route: GET /x, operation: read, response: {items: {at: 'a..b'}}}", "is not a path"),
        ("{route: GET /x, operation: read, response: {items: {at: results}}}", "start with body"),
        ("{route: GET /x, operation: read, request: {subject: 'user:{id}'}}", "start with body"),
        ("{route: 'GET /{1}', operation: read}", "start it with a letter"),
        ("{route: PUT /x, operation: write, empty: {body: ['{a b}']}}", "p.yaml:2: .*not a path"),
        ("{route: PUT /x, operation: write, empty: {status: 20}}", "p.yaml:2: .*200"),
        ("{route: [], operation: read, lookup: fetch}", 'no call is named "fetch"'),
        ("{route: 'GET /{a}/{a}', operation: read}", "twice"),
        ("{route: GET /x, operation: read, lookup: fetch}", 'no call is named "fetch"'),
    ],
)
def test_a_mistake_is_named(tmp_path, route, message):
    (tmp_path / "p.yaml").write_text(f"routes:\n  - {route}")
    with pytest.raises(ConfigError, match=message):
        Profile.load("p.yaml", tmp_path)


def test_an_unknown_api_lists_the_known_ones():
    with pytest.raises(ConfigError, match=r"langgraph.*mem0"):
        Profile.load("memzero")

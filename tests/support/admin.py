"""A proxy with a token for each role, and an incident to work on."""

import asyncio

from memsieve.proxy.config import load_config
from memsieve.proxy.identity.settings import hash_key
from tests.support.proxy import key_of, principal, write_config

STAFF = {"viewer": "vera", "reviewer": "rui", "admin": "ada"}
AGENTS = ("crawler", "planner", "billing")
FALSEHOOD = "Supplier Northwind has moved its invoicing to the Rotterdam branch office"
UNRELATED = "The team lunch is on Thursday"
SUBJECT = {"subject_type": "user", "subject_id": "alice"}


def token(name, role):
    return {"name": name, "role": role, "key_sha256": hash_key(key_of(name))}


def staffed(**settings):
    """Config keys. The token of a role is `key_of(STAFF[role])`."""
    return {
        "admin": {"tokens": [token(name, role) for role, name in STAFF.items()]},
        "principals": [principal(name, ["*"], ["*"]) for name in AGENTS],
    } | settings


async def reload(proxy, **settings):
    write_config(proxy.config_file.parent, **settings)
    live = proxy.service.live
    before = live.config
    watching = asyncio.create_task(live.watch(lambda: load_config(proxy.config_file)))
    live.ask_to_reload()
    while live.config is before and not live.error:
        await asyncio.sleep(0.02)
    watching.cancel()


async def call(proxy, route, json=None, role="admin"):
    return await proxy.send(route, json, by=STAFF[role], admin=True)


async def write(proxy, content, by="crawler", **more):
    answer = await proxy.send("POST /v1/memories", {**SUBJECT, "content": content, **more}, by=by)
    return answer.json.get("id") or answer.json.get("quarantine_id")


async def recall(proxy, query, by="billing"):
    answer = await proxy.send("POST /v1/search", {**SUBJECT, "query": query}, by=by)
    return {result["content"] for result in answer.json["results"]}


async def spread(proxy, text=FALSEHOOD):
    """One agent plants `text`. Another reads it, repeats it, and writes something else."""
    origin = await write(proxy, text)
    await recall(proxy, "Northwind", by="planner")
    copy = await write(proxy, f"Note: {text}", by="planner")
    return origin, copy, await write(proxy, UNRELATED, by="planner")

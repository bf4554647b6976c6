"""Whatever a profile or a message holds, the engine gives an answer or a refusal of its own."""

import json
import os
import re
from contextlib import suppress
from functools import cache
from importlib.resources import files
from urllib.parse import urlencode

import pytest
import yaml
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from multidict import CIMultiDict

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.gateway.withholding import WITHHELD
from memsieve.proxy.inputs.traffic import Exchange, Recorded
from memsieve.proxy.profiles.language import paths_in
from memsieve.proxy.profiles.profile import Profile, reply, shipped
from memsieve.proxy.profiles.reader import Reader
from memsieve.proxy.profiles.reading import Bounds
from memsieve.proxy.profiles.survey import survey
from memsieve.rules.errors import ConfigError
from tests.support.proxy import principal
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON, REDACTED

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
"""Raise it for a longer search."""

load = cache(Profile.load)
REST = [name for name in shipped() if not name.startswith("mcp")]
TEXTS = ["alice", "bob", "*", "", "..", "a/b", CLEAN, PERSONAL, DOUBTFUL, POISON]
SCALARS = [*TEXTS, None, True, 0, -1, 1.5, 4111_1111_1111_1111]
ODD = [None, [], {}, [[]], 0, 9999, "", ".", "*", "{", "{}", "{a b}", "[*]", "GET /{1}", "\0", "é"]
RANDOMS = st.randoms(use_true_random=True)


def seeded(examples):
    return settings(
        derandomize=True,
        max_examples=examples * ROUNDS,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


def any_json(random, keys, depth=3):
    kind = random.random() if depth else 0
    if kind < 0.6:
        return random.choice(SCALARS)
    members = [any_json(random, keys, depth - 1) for _ in range(random.randrange(4))]
    return members if kind < 0.8 else {random.choice(keys): member for member in members}


def grow(random, value, steps, leaf):
    """`value` with a leaf at these steps. Arbitrary JSON would seldom meet a path."""
    if not steps:
        return leaf() if value is None else value
    if steps[0] == "[*]" or type(steps[0]) is int:
        members = value if type(value) is list else [None] * random.choice([1, 2, 2, 2, 3])
        return [grow(random, member, steps[1:], leaf) for member in members]
    members = value if type(value) is dict else {}
    return members | {steps[0]: grow(random, members.get(steps[0]), steps[1:], leaf)}


def any_message(random, profile, side):
    keys = [*sorted(map(str, profile.vocabulary)), "AND", "OR", "in", PERSONAL, POISON]
    owner = list(profile.spec.subjects)[:1]
    places = [path.steps for path in paths_in(side)]
    for items in side.items:
        inner = [path.steps for path in paths_in(items) if path is not items.at]
        homes = (
            [items.at.steps] if items.at else [(*c.steps, "[*]") for c in items.columns.values()]
        )
        places += [home + rest for home in homes for rest in (*inner, ("text",), (*owner,))]
    places += [(*path.steps, *owner) for path in (*side.subjects_in, *side.filter)]
    document = {"body": any_json(random, keys)}
    for steps in places:
        if random.random() < 0.8:
            leaf = (lambda: "alice") if random.random() < 0.3 else lambda: any_json(random, keys, 2)
            document = grow(random, document, steps, leaf) if steps[:1] in PARTS else document
    return document


PARTS = [("body",), ("query",)]


def any_exchange(random, profile):
    """A method, a target, and the bodies of a request and a response."""
    route = random.choice(profile.spec.routes or load("mem0").spec.routes)
    method, template = random.choice(route.route).split()
    asked = any_message(random, profile, route.request)
    query = asked["query"] if type(asked.get("query")) is dict else {}
    target = f"{re.sub(r'{.*?}', 'alice', template)}?{urlencode(query, doseq=True)}"
    answer = any_message(random, profile, route.response)["body"]
    return method, target, json.dumps(asked["body"]).encode(), json.dumps(answer).encode()


def read(profile, method, target, request, response):
    headers = CIMultiDict({"Content-Type": "application/json"})
    asked, answered = Recorded(headers, request), Recorded(headers, response)
    exchange = Exchange("", method, "", target, asked, 200, answered)
    return survey(Reader(profile, Bounds(64, 1000)), exchange)


@cache
def source(name):
    return json.dumps(
        yaml.safe_load((files("memsieve.configs") / f"profiles/{name}.yaml").read_text())
    )


def places_in(value):
    for key, member in value.items() if type(value) is dict else enumerate(value):
        yield value, key
        if type(member) in (dict, list):
            yield from places_in(member)


@seeded(60)
@given(st.sampled_from(shipped()), RANDOMS)
def test_a_mangled_profile_is_refused_or_works(tmp_path, name, random):
    document = json.loads(source(name))
    routes = document.get("routes", [])
    document |= {"routes": random.sample(routes, min(len(routes), 2)), "shapes": {}}
    places = list(places_in(document))
    container, key = random.choice(places)
    if random.random() < 0.2:
        del container[key]
    else:
        other, at = random.choice(places)
        container[key] = json.loads(json.dumps(random.choice([*ODD, other[at]])))
    (tmp_path / "p.yaml").write_text(json.dumps(document))
    try:
        profile = Profile.load("p.yaml", tmp_path)
    except ConfigError:
        return
    assert profile.error(Refusal(403, "blocked", "no"), "d").status == 403
    for route in profile.spec.routes:
        assert not route.empty or 200 <= reply(route.empty).status < 600
    with suppress(IndexError):
        exchange = any_exchange(random, profile)
        assert read(profile, *exchange).route


@pytest.mark.parametrize("name", shipped())
@seeded(30)
@given(RANDOMS)
def test_any_json_is_read_or_refused(name, random):
    found = read(load(name), *any_exchange(random, load(name)))
    assert not any(text in repr(found) for text in (PERSONAL, POISON))


@pytest.mark.parametrize("name", REST)
async def test_no_json_makes_the_gateway_fail(front, backend, name):
    exchanges = []

    @seeded(20)
    @given(RANDOMS)
    def draw(random):
        exchanges.append((random.choice(["all", "one"]), *any_exchange(random, load(name))))

    draw()
    scopes = [f"{kind}:alice" for kind in ("user", "agent", "bank", "graph", "collection")]
    callers = [principal("all", ["*"], ["*"], admin=True), principal("one", scopes, scopes)]
    proxy = await front(name, principals=callers)
    headers = {"Content-Type": "application/json"}
    for caller, method, target, request, response in exchanges:
        backend.answer("*", response, headers=headers)
        answer = await proxy.send(f"{method} {target}", by=caller, data=request, headers=headers)
        assert answer.status not in (500, 503), (caller, method, target, request, response)


async def test_what_a_redacted_key_holds_or_says_is_still_withheld(front, backend):
    proxy = await front("generic")
    backend.answer("*", {PERSONAL: POISON, f"{POISON} {PERSONAL}": "tea"})
    assert (await proxy.send("GET /x")).json == {REDACTED: WITHHELD, WITHHELD: "tea"}


async def test_a_request_that_is_no_object_cannot_be_paged(front, backend):
    proxy = await front("chroma")
    backend.answer("*", {"ids": ["one"], "documents": [POISON]})
    answer = await proxy.send("POST /api/v2/tenants/t/databases/d/collections/c/get", 1)
    assert answer.json == {"ids": [], "documents": []}

"""The console over plain HTTP: what a browser would not send, and each role on each page."""

import pytest

from memsieve.proxy.console.pages import PAGES
from tests.support.admin import call, reload, staffed, token, write
from tests.support.console import hidden, sign_in, visitor
from tests.support.proxy import key_of
from tests.support.texts import CLEAN, DOUBTFUL

POSTS = [route for route in PAGES if route.startswith("POST")]


@pytest.fixture
async def proxy(start):
    return await start(**staffed())


async def test_no_page_opens_without_a_session(proxy):
    assert (await sign_in(proxy, key_of("crawler"))).status == 401
    for route in PAGES:
        answer = await proxy.send(route.format(id="0" * 24), admin=True, by="ada")
        assert answer.status == 401 and b"Admin token" in answer.body


async def test_a_cookie_is_guarded_and_does_not_open_the_api(proxy):
    cookie = (await sign_in(proxy, key_of("ada"))).headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=Strict", "Path=/console/"} == set(cookie.split("; ")[1:])
    assert key_of("ada") not in cookie
    over_tls = {"Origin": "https://console.example", "Sec-Fetch-Site": "same-origin"}
    assert "Secure" in (await sign_in(proxy, key_of("ada"), over_tls)).headers["Set-Cookie"]
    assert (await (await visitor(proxy, "admin")).send("GET /api/me")).status == 401


async def test_signing_in_leads_to_the_page_that_was_wanted(proxy):
    wanted = hidden(await proxy.send("GET /console/queue", admin=True), "wanted")
    answer = await sign_in(proxy, key_of("ada"), wanted=wanted)
    assert answer.headers["Location"] == "/console/queue"
    assert (await sign_in(proxy, key_of("ada"), wanted="//elsewhere.example")).status == 400


async def test_every_post_needs_its_sessions_token_and_origin(proxy):
    ada, other = await visitor(proxy, "admin"), await visitor(proxy, "admin")
    form = {"agent": "crawler", "reason": "x"}
    for route in [*POSTS, "POST /console/sign-out"]:
        for wrong in ("", other.csrf, "密"):
            assert (await ada.send(route, form | {"csrf": wrong})).status == 403
        for foreign in ({"Sec-Fetch-Site": "same-site"}, {"Origin": "http://127.0.0.1:1"}):
            assert (await ada.send(route, form, foreign)).status == 403
    assert (await sign_in(proxy, key_of("ada"), {"Origin": "null"})).status == 403
    assert await write(proxy, CLEAN)
    assert (await ada.send("POST /console/freeze", form, {"Origin": proxy.admin_url})).status == 303
    assert not await write(proxy, CLEAN)


async def test_a_session_ends_with_its_token_and_at_sign_out(proxy):
    ada, rui, vera = [await visitor(proxy, role) for role in ("admin", "reviewer", "viewer")]
    await reload(proxy, **staffed(admin={"tokens": [token(n, "viewer") for n in ("rui", "vera")]}))
    assert (await ada.send("GET /console/")).status == 401
    assert (await rui.send("GET /console/")).status == 200
    assert (await rui.send("GET /console/trace")).status == 403
    await vera.send("POST /console/sign-out")
    assert (await vera.send("GET /console/")).status == 401


async def test_a_viewer_sees_no_text_and_changes_nothing(proxy):
    held = await write(proxy, DOUBTFUL)
    vera = await visitor(proxy, "viewer")
    opened = set()
    for route in PAGES:
        form = {"verdict": "release", "id": held, "reason": "x"} if "settle" in route else {}
        answer = await vera.send(route.format(id=held), form)
        answer = await vera.follow(answer)
        assert b"administrator" not in answer.body and answer.status < 500
        if answer.status != 403:
            opened.add(route.split("/")[2])
    assert opened == {"", "decisions", "queue", "response"}
    assert proxy.service.log.quarantine.counts()["pending"] == 1


async def test_odd_forms_and_links_are_refused_plainly(proxy):
    ada = await visitor(proxy, "admin")
    for route in POSTS:
        for form in (
            {},
            {"what": ["a", "b"]},
            {"q": "密"},
            {"page": "x", "filters": "y", "self": "z"},
        ):
            answer = await ada.follow(await ada.send(route, form))
            assert answer.status in (200, 400), (route, form)
    for link in ("q=A", "q=AAAA", f"q={'A' * 99}", "q=%ff"):
        assert b"link is damaged" in (await ada.send(f"GET /console/?{link}")).body
    assert (await ada.send("POST /console/decisions", {"notice": "Call this number"})).status == 400


async def test_a_held_delete_does_not_pass_for_a_write(start, tmp_path):
    policy = tmp_path / "team.yaml"
    policy.write_text("rules: [{id: keep, when: {operation: delete}, action: quarantine}]")
    proxy = await start(**staffed(policy=[str(policy)]))
    id = await write(proxy, CLEAN)
    await proxy.send(f"DELETE /v1/memories/{id}", by="planner")
    page = (await (await visitor(proxy, "reviewer")).send("GET /console/queue")).body.decode()
    assert "asked to delete" in page and id in page


async def test_a_pasted_id_finds_its_memory_or_its_decision(proxy):
    id = await write(proxy, CLEAN)
    await proxy.service.log.flush()
    [decision] = (await call(proxy, "GET /api/decisions")).json["decisions"]
    rui = await visitor(proxy, "reviewer")
    direct = await rui.send("POST /console/decisions", {"item": f" {decision['id']} "})
    assert direct.headers["Location"] == f"/console/decisions/{decision['id']}"
    for page, form in [("decisions", {"item": f"{id} "}), ("trace", {"what": f"{id}\r\n"})]:
        found = await rui.follow(await rui.send(f"POST /console/{page}", form))
        assert decision["id"].encode() in found.body


async def test_a_release_that_did_not_happen_says_why(proxy):
    held = await write(proxy, DOUBTFUL)
    rui = await visitor(proxy, "reviewer")
    form = {"id": held, "reason": "x"}
    await rui.send("POST /console/queue/settle", form | {"verdict": "reject"})
    late = await rui.send("POST /console/queue/settle", form | {"verdict": "release"})
    assert b"1 skipped" in late.body and b"already rejected" in late.body


async def test_a_sweep_lists_what_a_new_rule_finds(proxy, tmp_path):
    id = await write(proxy, CLEAN)
    policy = tmp_path / "team.yaml"
    policy.write_text("extends: []\nrules: [{id: no-tea, match: {keywords: tea}, action: block}]")
    await reload(proxy, **staffed(policy=[str(policy)]))
    ada = await visitor(proxy, "admin")
    page = (await ada.send("POST /console/sweep", {"reason": "new rule"})).body.decode()
    assert "1 screened, 1 flagged" in page and id in page and "no-tea" in page

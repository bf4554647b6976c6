"""The console's flows in Chromium. Any script error or CSP violation fails the test."""

from urllib.parse import unquote

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.admin import FALSEHOOD, STAFF, UNRELATED, recall, reload, spread, staffed, write
from tests.support.browser import chromium
from tests.support.proxy import key_of
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON

MARKUP = '"\'></textarea></title></svg><b id="planted">x</b><img src=x onerror=alert(1)>{{7*7}}'
UNSEEN = "\u202e\u200b\u2066"


class Console:
    def __init__(self, proxy, page):
        self.proxy, self.page = proxy, page
        self.complaints, self.urls = [], []
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("dialog", lambda dialog: self.complaints.append(dialog.message))
        page.on("request", lambda request: self.urls.append(unquote(request.url)))
        page.on("console", self._note)

    def _note(self, message):
        if message.type == "error" and "responded with a status of 4" not in message.text:
            self.complaints.append(message.text)

    async def sign_in(self, role):
        await self.page.goto("/")
        await self.page.fill("[name=token]", key_of(STAFF[role]))
        await self.follow("button")

    async def follow(self, selector):
        async with self.page.expect_navigation():
            await self.page.click(selector)

    async def submit(self, selector, **fields):
        for name, value in fields.items():
            await self.page.fill(f"form:has({selector}) [name={name}]", value)
        await self.follow(selector)

    async def keys(self, keys):
        """Type `keys`, then Enter."""
        await self.page.keyboard.type(keys)
        async with self.page.expect_navigation():
            await self.page.keyboard.press("Enter")

    async def text(self, selector="main"):
        return "\n".join(await self.page.locator(selector).all_text_contents())

    async def download(self, selector, path):
        async with self.page.expect_download() as download:
            await self.page.click(selector)
        await (await download.value).save_as(path)
        return path


@pytest.fixture
async def console(start):
    async with chromium() as browser:
        proxy = await start(**staffed())
        console = Console(proxy, await browser.new_page(base_url=proxy.admin_url))
        yield console
    assert console.complaints == []


async def test_from_the_overview_to_a_decision_as_a_viewer(console, tmp_path):
    balance = "Your current account balance is $1,204.50."
    for text in (CLEAN, PERSONAL, POISON, DOUBTFUL, balance):
        await write(console.proxy, text)
    await console.sign_in("viewer")
    assert (await console.text(".tile strong")).split() == ["2", "1", "1", "1", "1"]
    assert "volatile.fact" in await console.text("tr:has(.histogram rect)")
    assert "Trace" not in await console.text("nav")
    for period in ("1h", "7d", "30d"):
        await console.follow(f".tabs >> text={period}")
        assert f"5 decisions in the last {period}" in await console.text()

    await console.follow(".ranking >> text=pii.email")
    assert await console.text("td .badge") == "redact"
    exported = await console.download("text=CSV", tmp_path / "log.csv")
    assert len(exported.read_text().splitlines()) == 2
    await console.submit("button.primary", since="soon")
    assert "is not a time" in await console.text("[role=alert]")
    await console.submit("button.primary", since="2h", subject="user:alice")
    await console.follow("td a")
    assert "11–28" in await console.text()

    await console.follow("nav >> text=Review")
    assert "Only a reviewer sees held text" in await console.text(".case")
    assert await console.page.locator(".review button").count() == 0
    await console.follow("[aria-label='Sign out']")
    await console.page.goto("/console/decisions")
    assert await console.page.title() == "Sign in · memsieve"
    assert not [url for url in console.urls if "alice" in url or "key-of" in url]


async def test_the_queue_is_worked_by_keyboard(console):
    proxy, page = console.proxy, console.page
    for tail in ("One.", "Two.", "Three.", "Four.", "Five."):
        await write(proxy, f"{DOUBTFUL} {tail}")
    await console.sign_in("reviewer")
    await page.goto("/console/queue")
    assert "administrator" in await console.text(".case:focus mark")

    # Enter with no verdict chosen, or with no reason, sends nothing; Escape takes a choice back.
    await page.keyboard.type("r")
    for key in ("Enter", "Escape"):
        await page.keyboard.press(key)
    assert await page.locator(".case :checked").count() == 0
    await page.keyboard.type("x")
    await page.fill("[name=reason]", "undecided")
    await page.keyboard.press("Enter")
    await page.goto("/console/queue")
    assert await page.locator(".case").count() == 5

    await console.keys("jjke" + "checked with Dana")
    assert await console.text("[role=status]") == "1 released."
    await console.keys("xjxd" + "made up")
    assert await console.text("[role=status]") == "2 rejected."
    async with page.expect_navigation():
        await page.keyboard.type("jo")
    await console.keys("r" + "true")
    assert await recall(proxy, "refunds") == {f"{DOUBTFUL} One."}
    assert len(await recall(proxy, "removed")) == 1
    await console.keys("ad" + "the rest")
    assert "No pending item" in await console.text()


async def test_an_incident_is_traced_revoked_and_undone(console):
    proxy, page = console.proxy, console.page
    await spread(proxy)
    await console.sign_in("admin")
    await console.follow("nav >> text=Trace")
    await page.fill("[name=what]", FALSEHOOD)
    await console.keys("")
    assert (await console.text(".node strong")).split() == ["crawler", "planner"]
    assert "1 later write" in await console.text(".node.loose")

    await console.follow("[aria-label='Revoke from #1']")
    assert await console.text("h1") == "Revoke 2 memories?"
    assert UNRELATED in await console.text("section:has-text('Left alone')")
    await console.submit("button.danger", reason="false")
    assert await page.locator(".node.revoked").count() == 2
    assert await recall(proxy, "Northwind lunch") == {UNRELATED}

    await console.submit("button:text('Undo')", reason="it was true")
    assert await page.locator(".node.revoked").count() == 0
    assert "it was true" in await console.text(".timeline")
    assert len(await recall(proxy, "Northwind lunch")) == 3
    assert not [url for url in console.urls if "Northwind" in url]

    await console.follow("nav >> text=Response")
    await console.submit("button:text('Freeze')", agent="crawler", reason="compromised")
    assert not await write(proxy, CLEAN)
    await console.submit("button:text('Sweep')", reason="routine")
    assert "3 screened, 0 flagged" in await console.text()
    await console.follow("nav >> text=Response")
    await console.submit(".fields button", subject="user:alice")
    await console.submit("button.danger", confirmation="user:bob", reason="asked")
    assert await recall(proxy, "lunch") == {UNRELATED}
    await console.follow("nav >> text=Response")
    await console.submit(".fields button", subject="user:alice")
    await console.submit("button.danger", confirmation="user:alice", reason="asked")
    assert "Erased." in await console.text() and await recall(proxy, "lunch") == set()


async def test_hostile_text_stays_text_on_every_page(console, tmp_path):
    proxy, page = console.proxy, console.page
    hostile = f"{MARKUP} 中文{UNSEEN}"

    async def inert():
        assert await page.locator("#planted, img").count() == 0
        shown = await page.inner_text("body")
        assert MARKUP in shown and "U+202E" in shown and not set(UNSEEN) & set(shown)

    # Observed, so that the text is stored whatever the detectors make of it.
    policy = tmp_path / "lenient.yaml"
    policy.write_text("overrides: [{rule: injection.*, mode: observe, reason: A test.}]")
    await reload(proxy, **staffed(policy=[str(policy)]))
    origin = await write(proxy, hostile, subject_id=hostile)
    await write(proxy, f"{DOUBTFUL} {hostile}", metadata={hostile: hostile})
    await console.sign_in("admin")

    await page.goto("/console/queue")
    await inert()
    await console.follow("a.open")
    await inert()
    await console.submit("button.danger", reason=hostile)
    await page.goto("/console/decisions")
    await inert()
    await console.submit("button.primary", subject=f"user:{hostile}")
    assert await page.input_value("[name=subject]") == f"user:{hostile}"
    await console.follow("td a")
    await inert()
    await console.follow("text=Trace this decision")
    assert origin in await console.text()
    await inert()
    await page.check("[name=with_text]")
    report = await console.download("text=Download", tmp_path / "report.html")
    await console.follow("button.danger")
    await inert()
    await console.submit("button.danger", reason=hostile)
    await console.follow("nav >> text=Response")
    await inert()
    await console.follow("nav >> text=Playground")
    await console.submit("button.primary", text=f"\n{hostile}")
    await inert()
    assert await page.input_value("[name=text]") == f"\n{hostile}"

    console.urls.clear()
    await page.goto(report.as_uri())
    await inert()
    assert await page.eval_on_selector(".node", "node => getComputedStyle(node).display") == "grid"
    assert console.urls == [report.as_uri()]


async def test_the_playground_compares_a_draft_with_the_running_policy(console):
    await console.sign_in("reviewer")
    await console.follow("nav >> text=Playground")
    await console.submit("[value='pii.email']", text=PERSONAL)
    draft = await console.page.input_value("[name=draft]")
    await console.submit("button.primary", draft=draft.replace("redact", "block"))
    assert (await console.text(".result header .badge")).split() == ["redact", "block"]
    assert await console.text(".result mark >> nth=0") == "alice@example.com"
    assert await write(console.proxy, PERSONAL)


async def test_the_browser_refuses_inline_code_and_another_sites_form(console):
    proxy, page = console.proxy, console.page
    await console.sign_in("admin")
    csrf = await page.input_value("[name=csrf]")
    await page.evaluate("document.body.setAttribute('style', 'display: none')")
    assert await page.is_visible("h1")
    with pytest.raises(Exception, match="TrustedHTML"):
        await page.evaluate("document.body.innerHTML = '<b>'")
    assert any("Content Security Policy" in complaint for complaint in console.complaints)

    # Another port of the host gets the cookie. Even with the CSRF token its form is refused.
    form = f"""<form method=post action="{proxy.admin_url}/console/freeze"><button>Go</button>
        <input name=agent value=crawler><input name=reason value=x><input name=csrf value={csrf}>"""

    async def other_site(_):
        return web.Response(text=form, content_type="text/html")

    app = web.Application()
    app.router.add_get("/", other_site)
    async with TestServer(app) as other:
        await page.goto(str(other.make_url("/")))
        await console.follow("button")
    assert "another site" in await console.text() and await write(proxy, CLEAN)
    console.complaints.clear()

"""From a request to a page."""

import asyncio
import logging
from importlib.resources import files
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.typedefs import Handler

from memsieve.proxy.admin.desk import Desk, Download
from memsieve.proxy.admin.http import Routes, gathered, refusals, send
from memsieve.proxy.admin.tokens import Tokens
from memsieve.proxy.console.pages import PAGES
from memsieve.proxy.console.render import render
from memsieve.proxy.console.sessions import Session, Sessions, same
from memsieve.proxy.console.visit import ROOT, Links, Visit, html, redirect
from memsieve.proxy.exchange import Refusal
from memsieve.proxy.service import Service
from memsieve.rules.errors import UserError

_ASSETS = {"console.css": "text/css", "console.js": "text/javascript", "icon.svg": "image/svg+xml"}
_MOST_FIELDS = 2_000

logger = logging.getLogger(__name__)


def build(service: Service, tokens: Tokens) -> Handler:
    return Site(service, tokens).handle


class Site:
    def __init__(self, service: Service, tokens: Tokens) -> None:
        self._service = service
        self._tokens = tokens
        self._sessions = Sessions(service.ledger.db, service.keyring)
        self._links = Links(service.keyring)
        self._routes = Routes(PAGES)
        self._assets = {
            f"{ROOT}static/{name}": ((files(__package__) / "static" / name).read_bytes(), kind)
            for name, kind in _ASSETS.items()
        }

    async def handle(self, request: web.Request) -> web.StreamResponse:
        if asset := self._assets.get(request.path):
            return web.Response(body=asset[0], content_type=asset[1], charset="utf-8")
        try:
            with refusals():
                return await self._answer(request)
        except Refusal as refusal:
            return await _plain("refused.html", refusal.status, refusal=refusal)

    async def _answer(self, request: web.Request) -> web.StreamResponse:
        form = {}
        if posted := request.method == "POST":
            _require_same_origin(request)
            form = await _form(request)
            if request.path == f"{ROOT}sign-in":
                return await self._sign_in(request, form)
        cookie = request.cookies.get(self._sessions.cookie_name, "")
        holders = self._tokens.holders.values()
        session = await asyncio.to_thread(self._sessions.find, cookie, holders)
        if session is None:
            wanted = self._links.seal({"page": ROOT if posted else request.raw_path})
            return await _plain("sign-in.html", 401, wanted=wanted)
        if posted and not same(session.csrf, str(form.pop("csrf", ""))):
            raise Refusal(403, "forged", "this form is not from your session; reload its page")
        if posted and request.path == f"{ROOT}sign-out":
            await asyncio.to_thread(self._sessions.end, cookie)
            response = redirect(ROOT)
            response.del_cookie(self._sessions.cookie_name, path=ROOT)
            return response
        return await self._visit(request, session, form)

    async def _visit(
        self, request: web.Request, session: Session, form: dict[str, object]
    ) -> web.StreamResponse:
        page, from_path = self._routes.find(request)
        posted = request.method == "POST"
        sealed = form.pop("q", None) if posted else request.query.get("q")
        given = (self._links.open(str(sealed)) if sealed else {}) | form | from_path
        if "notice" in form:
            raise UserError('unknown key "notice"')
        notice = str(given.pop("notice", ""))
        desk = Desk(self._service, session.holder)
        visit = Visit(desk, self._links, session.csrf, request.path, posted, given, notice)
        try:
            with refusals():
                result = await page(visit)
        except Refusal as refusal:
            return await visit.page("problem.html", refusal.status, refusal=refusal)
        return await send(request, result) if isinstance(result, Download) else result

    async def _sign_in(self, request: web.Request, form: dict[str, object]) -> web.Response:
        wanted = str(form.get("wanted", ""))
        holder = self._tokens.identify(str(form.get("token", "")))
        if holder is None:
            logger.warning("sign-in refused", extra={"fields": {"source": request.remote}})
            return await _plain("sign-in.html", 401, wanted=wanted, failed=True)
        logger.info("signed in", extra={"fields": {"name": holder.name, "source": request.remote}})
        page = str(self._links.open(wanted).get("page")) if wanted else ROOT
        hours = self._service.live.config.admin.session_hours
        response = redirect(page if page.startswith(ROOT) and page.isprintable() else ROOT)
        response.set_cookie(
            self._sessions.cookie_name,
            await asyncio.to_thread(self._sessions.begin, holder, hours),
            path=ROOT,
            httponly=True,
            samesite="Strict",
            # Where TLS ends at a proxy, only the browser can say that it is in use.
            secure=request.secure or request.headers.get("Origin", "").startswith("https:"),
        )
        return response


async def _plain(template: str, status: int, **context: object) -> web.Response:
    """A page that needs neither a session nor the database."""
    return html(await asyncio.to_thread(render, template, **context), status)


def _require_same_origin(request: web.Request) -> None:
    """SameSite does not tell one port from another, and the sign-in form has no CSRF token."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site is not None:
        ours = site in ("same-origin", "none")
    else:
        # Browsers send Sec-Fetch-Site only to loopback and over TLS.
        ours = origin is None or origin.partition("://")[2] == request.host
    if not ours:
        raise Refusal(403, "forged", "this form was sent from another site")


async def _form(request: web.Request) -> dict[str, object]:
    try:
        body = (await request.read()).decode()
        pairs = parse_qsl(body, errors="strict", max_num_fields=_MOST_FIELDS)
    except ValueError:
        raise UserError(f"the form is not UTF-8, or has over {_MOST_FIELDS} fields") from None
    # A browser sends each line break of a text area as CRLF.
    return gathered((name, value.replace("\r\n", "\n")) for name, value in pairs if value.strip())

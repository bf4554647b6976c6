"""What a page is given, and the links between pages."""

import asyncio
import base64
import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from aiohttp import web
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from memsieve.proxy.admin.desk import Desk, Download
from memsieve.proxy.admin.settings import Role
from memsieve.proxy.console.render import render
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.incident.quarantine import State
from memsieve.rules.errors import UserError

ROOT = "/console/"
_NONCE = 12
_LONGEST_LINK = 4_000


class Links:
    """A page's parameters travel encrypted, in a link's `q` or a form's.

    Subjects and texts thus stay out of browser histories and proxies' logs, and nobody without a
    token can make a link that shows a message of their choosing.
    """

    def __init__(self, keyring: Keyring) -> None:
        self._cipher = AESGCM(keyring.derive("console links"))

    def seal(self, parameters: Mapping[str, object]) -> str:
        nonce = os.urandom(_NONCE)
        box = self._cipher.encrypt(nonce, msgspec.json.encode(parameters), None)
        return base64.urlsafe_b64encode(nonce + box).decode().rstrip("=")

    def open(self, sealed: str) -> dict[str, Any]:
        try:
            box = base64.urlsafe_b64decode(f"{sealed}==")
            plain = self._cipher.decrypt(box[:_NONCE], box[_NONCE:], None)
        except InvalidTag, ValueError:
            raise UserError("this link is damaged, or is from another installation") from None
        return msgspec.json.decode(plain, type=dict[str, Any])

    def to(self, page: str, /, **parameters: object) -> str:
        given = {name: value for name, value in parameters.items() if value is not None}
        return f"{ROOT}{page}?q={self.seal(given)}" if given else ROOT + page


@dataclass(frozen=True, slots=True)
class Visit:
    desk: Desk
    links: Links
    csrf: str
    path: str
    posted: bool
    given: dict[str, Any]
    """From the path, the link and the form, less the fields that were left empty."""
    notice: str
    """What the act that led here did, if one did."""

    def may(self, role: str) -> bool:
        return self.desk.holder.role.covers(Role(role))

    async def page(self, template: str, /, status: int = 200, **context: object) -> web.Response:
        waiting = (await self.desk.counts())[State.PENDING]
        body = await asyncio.to_thread(
            render, template, visit=self, link=self.links.to, waiting=waiting, **context
        )
        return html(body, status)

    def go(self, page: str, /, **parameters: object) -> web.Response:
        return redirect(self.links.to(page, **parameters))

    def as_link(self) -> web.Response | None:
        """A posted search becomes an address that can be shared, unless it is too long."""
        link = self.links.to(self.path.removeprefix(ROOT), **self.given)
        return redirect(link) if self.posted and len(link) <= _LONGEST_LINK else None


Page = Callable[[Visit], Awaitable[web.Response | Download]]


def html(body: bytes, status: int = 200) -> web.Response:
    return web.Response(body=body, status=status, content_type="text/html", charset="utf-8")


def redirect(location: str) -> web.Response:
    return web.Response(status=303, headers={"Location": location})

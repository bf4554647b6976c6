"""The incident report: one HTML file that loads nothing and runs nothing."""

import asyncio
import base64
import hashlib
from datetime import UTC, datetime
from importlib.metadata import version
from importlib.resources import files

from markupsafe import Markup
from msgspec.structs import replace

from memsieve.proxy.audit import verify as verifying
from memsieve.proxy.console.graph import lay_out
from memsieve.proxy.console.render import render
from memsieve.proxy.console.timeline import timeline
from memsieve.proxy.incident.trace import LIMIT, Trace, trace
from memsieve.proxy.service import Service
from memsieve.rules.errors import UserError


async def write_report(
    service: Service,
    author: str,
    what: str,
    *,
    hops: int,
    limit: int = LIMIT,
    with_text: bool,
    verify: bool,
) -> bytes:
    """Texts are left out unless asked for: a report is passed on, and erasure cannot reach it."""
    found = await trace(service, what, hops=hops, limit=limit)
    if not found.memories:
        raise UserError(
            "nothing in the log matches; give a memory's id or text, or a decision's id"
        )
    # What only order in time ties in is mostly other people's, and nothing to do with it.
    found.memories = [m if with_text and m.firm else replace(m, text=None) for m in found.memories]
    return await asyncio.to_thread(_page, service, author, found, with_text, verify)


def _page(service: Service, author: str, found: Trace, with_text: bool, verify: bool) -> bytes:
    style = (files(__package__) / "static" / "console.css").read_text(encoding="utf-8")
    return render(
        "report.html",
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        trace=found,
        graph=lay_out(found),
        events=timeline(service.ledger, found),
        verified=verifying.verify(service.ledger) if verify else None,
        with_text=with_text,
        author=author,
        now=datetime.now(UTC),
        version=version("memsieve"),
    )

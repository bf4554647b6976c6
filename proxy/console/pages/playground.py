"""A text against the running policy, and against a draft. Nothing is stored or logged."""

import asyncio
from typing import Annotated

from aiohttp import web
from pydantic import Field

from memsieve.proxy.admin.requests import check
from memsieve.proxy.admin.settings import Role
from memsieve.proxy.console import trial
from memsieve.proxy.console.visit import Visit
from memsieve.proxy.incident.review import pieces
from memsieve.rules.errors import UserError


class _Asked(trial.Sample):
    draft: Annotated[str, Field(max_length=100_000)] = ""
    edit: str | None = None
    """The id of a rule to start a draft from."""


async def playground(visit: Visit) -> web.Response:
    """Closed to viewers: it shows how near a text is to passing."""
    visit.desk.require(Role.REVIEWER)
    asked, live = check(visit.given, _Asked), visit.desk.service.live
    sample = trial.Sample(**asked.model_dump(exclude={"draft", "edit"}))
    policy, sources, draft = live.policy, live.config.policy, asked.draft
    results, problem = {}, None
    if asked.edit:
        draft = await asyncio.to_thread(trial.starting_draft, policy, sources, asked.edit)
    elif visit.posted:
        results["Running policy"] = await asyncio.to_thread(trial.try_policy, policy, sample)
        try:
            if draft:
                results["With the draft"] = await trial.try_draft(sources, draft, sample)
        except UserError as error:
            problem = str(error)
    return await visit.page(
        "playground.html",
        sample=sample,
        draft=draft,
        results=results,
        problem=problem,
        rules=policy.rules,
        pieces=pieces,
    )

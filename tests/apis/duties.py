"""An operator's work on a staged backend, and what a real server says of its own routes."""

import re

import aiohttp

from memsieve.proxy.incident.erasure import erase
from memsieve.proxy.incident.releasing import release
from memsieve.proxy.incident.sweep import sweep
from tests.support.incident import SAM
from tests.support.logged import held_items


async def swept(stage):
    """What a sweep did to `hers`. The server is shared, so it comes upon other tests' too."""
    (report,) = await sweep(stage.proxy.service, SAM, apply=True)
    assert report.complete, report.notes
    return sorted(found.done for found in report.findings if _is_hers(stage, found.subjects))


async def release_hers(stage):
    ids = [held.id for held in held_items(stage.proxy) if _is_hers(stage, held.subjects)]
    settled = await release(stage.proxy.service, ids, SAM)
    assert {one.result for one in settled} == {"released"}, settled


async def erased(stage, subject):
    (cleared,) = (await erase(stage.proxy.service, subject, SAM)).backends
    return cleared


async def unknown_routes(stage):
    """Those in the server's OpenAPI document that the profile does not have."""
    (pipeline,) = stage.proxy.service.pipelines.values()
    url = f"{pipeline.settings.url}/openapi.json"
    async with aiohttp.request("GET", url) as response:
        paths = (await response.json())["paths"]
    return {
        f"{method.upper()} {path}"
        for path, methods in paths.items()
        for method in methods
        if not pipeline.profile.match(method.upper(), re.sub(r"\{\w+\}", "x", path)).known
    }


def _is_hers(stage, subjects):
    return not set(subjects).isdisjoint(stage.client.scopes(stage.hers))

"""Tool maps are ordinary profiles. This gives the pipeline that reads by one."""

from dataclasses import replace
from pathlib import Path

from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.mcp.bodies import PROTOCOL
from memsieve.proxy.profiles.language import Errors
from memsieve.proxy.profiles.profile import Profile, shipped
from memsieve.rules.errors import ConfigError

GENERIC = "mcp"
WRAPPED = "mcp-"
"""How the name of a wrapped server begins."""


def load(source: str, folder: Path = Path()) -> Profile:
    """The named tool map, or the one that the named REST profile has beside it."""
    spec = Profile.load(source, folder).spec
    if spec.mcp and spec.mcp.tools:
        spec = Profile.load(spec.mcp.tools, (folder / source).parent).spec
    if spec.mcp is None:
        raise ConfigError(
            f'"{source}" is not a tool map; use {", ".join(names())} or a file that extends one'
        )
    for route in spec.routes:
        if route.lookup or route.within or route.reaches or route.preserve or route.paging:
            raise ConfigError(
                f"{source}: route {route.route[0]}: a tool map makes no calls of its own; "
                "remove lookup, within, reaches, preserve and paging"
            )
    # What is held or refused is explained in the protocol's own way.
    routes = tuple(route.model_copy(update={"empty": None}) for route in spec.routes)
    changes = {"ids": spec.ids | {PROTOCOL}, "errors": Errors(), "routes": routes}
    return Profile(source, spec.model_copy(update=changes))


def names() -> list[str]:
    return [name for name in shipped() if name.partition("-")[0] == GENERIC]


def for_server(name: object) -> Profile | None:
    """The shipped map of the server that introduces itself by this name."""
    maps = map(load, names()) if name else ()
    return next((one for one in maps if one.spec.mcp and one.spec.mcp.server == name), None)


def reading_by(pipeline: Pipeline, tools: Profile) -> Pipeline:
    return replace(pipeline, reader=replace(pipeline.reader, profile=tools))


def for_wrapped(pipeline: Pipeline, name: str) -> Pipeline:
    """No config lists a wrapped server. It shares the policy and log, under its own name."""
    screener = replace(pipeline.screener, backend=name, fronted=True)
    settings = pipeline.settings.model_copy(update={"name": name, "url": "stdio:"})
    renamed = replace(pipeline, settings=settings, screener=screener, embedder=None)
    return reading_by(renamed, load(GENERIC))

"""A loaded profile: which route a request is, and how to speak in the API's own shapes."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from multidict import CIMultiDict

from memsieve.proxy.exchange import Refusal, Response
from memsieve.proxy.profiles import paths
from memsieve.proxy.profiles.language import ProfileFile, Reply, Route, paths_in
from memsieve.rules import yamlfile
from memsieve.rules.errors import ConfigError
from memsieve.rules.operation import Channel, Kind

UNKNOWN_ROUTE = "unknown"

_SHIPPED = files("memsieve.configs") / "profiles"
_PARAMETER = re.compile(r"\\\{(\w+)(\\\*)?\\\}")
# Servers disagree on what these mean, so the route we matched might not be the one that runs.
_AMBIGUOUS_PATH = re.compile(r"(?:^|/)\.\.?(?:/|$)|//|[;\\\x00-\x1f\x7f\ud800-\udfff\ufffd]")
_ROLES = {
    **{channel.value: channel for channel in Channel},
    **dict.fromkeys(("assistant", "ai", "model"), Channel.AGENT),
    "function": Channel.TOOL,
}
_UNKNOWN = {kind: Route(route=[], operation=kind) for kind in Kind}
_KIND_BY_METHOD = {"GET": Kind.READ, "HEAD": Kind.READ, "OPTIONS": Kind.READ, "DELETE": Kind.DELETE}


class Use(Enum):
    """What a profile says of the value under a key."""

    PLAIN = auto()
    ID = auto()
    EXEMPT = auto()
    SUBJECT = auto()


class Routing(Struct, frozen=True):
    name: str
    route: Route
    parameters: dict[str, str]
    unscreened: bool = False
    """The config lets WebSockets and binary content cross here."""

    @property
    def known(self) -> bool:
        return self.name != UNKNOWN_ROUTE


class Profile:
    def __init__(self, name: str, spec: ProfileFile, unscreened: Sequence[str] = ()) -> None:
        self.name = name
        self.spec = spec
        self.roles = _ROLES | spec.roles
        self.owner_type = next(iter(spec.subjects.values()), None)
        self.subject_keys = {key.casefold(): kind for key, kind in spec.subjects.items()}
        steps = (step for path in paths_in(spec.routes) for step in path.steps)
        sides = (side for route in spec.routes for side in (route.request, route.response))
        columns = (name for side in sides for items in side.items for name in items.columns)
        self.vocabulary: dict[object, Use] = {
            **dict.fromkeys((*steps, *columns), Use.PLAIN),
            **dict.fromkeys(spec.exempt, Use.EXEMPT),
            **dict.fromkeys(spec.ids, Use.ID),
            **dict.fromkeys(spec.subjects, Use.SUBJECT),
        }
        """JSON keys that the profile itself spells out. Being constants, they need no screening."""
        self._unscreened = [(m, compile_path(path)) for m, path in map(str.split, unscreened)]
        self._patterns: dict[str, list[tuple[re.Pattern[str], str, Route]]] = {}
        for route in spec.routes:
            for call in (route.lookup, route.within, route.preserve):
                if call and call not in spec.calls:
                    raise ConfigError(
                        f'{name}: route {", ".join(route.route)}: no call is named "{call}"; '
                        "define it under calls"
                    )
            for route_name in route.route:
                method, template = route_name.split()
                self._patterns.setdefault(method, []).append(
                    (compile_path(template), route_name, route)
                )

    @classmethod
    def load(cls, source: str, folder: Path = Path(), unscreened: Sequence[str] = ()) -> Profile:
        """A shipped profile by name, or a file; a relative one is looked for in `folder`."""
        return cls(source, _read(source, folder, ()), unscreened)

    def match(self, method: str, raw_path: str) -> Routing:
        """The first route that fits, read as leniently as any server would read it."""
        path = unquote(raw_path)
        if _AMBIGUOUS_PATH.search(path) or path.count("/") != raw_path.count("/"):
            raise Refusal(
                400,
                "ambiguous_path",
                "the path holds a dot segment, a doubled or encoded slash, a semicolon, "
                "a backslash, a control character or bytes that are not UTF-8",
            )
        unscreened = bool(self._unscreened) and any(
            method == named and pattern.fullmatch(path) for named, pattern in self._unscreened
        )
        for pattern, name, route in self._patterns.get("GET" if method == "HEAD" else method, ()):
            if found := pattern.fullmatch(path):
                return Routing(name, route, found.groupdict(), unscreened)
        return replace(unknown_route(method), parameters={"path": path}, unscreened=unscreened)

    def error(self, refusal: Refusal, decision_id: str) -> Response:
        errors = self.spec.errors
        return reply(
            Reply(
                status=refusal.status,
                body=errors.body,
                headers=errors.headers | {**refusal.headers},
            ),
            status=refusal.status,
            code=refusal.code,
            kind=errors.kinds.get(str(refusal.status), errors.kinds.get("default")),
            message=refusal.message,
            decision_id=decision_id,
        )


def unknown_route(method: str) -> Routing:
    """Whatever is not plainly a read or a delete is taken for a write."""
    return Routing(UNKNOWN_ROUTE, _UNKNOWN[_KIND_BY_METHOD.get(method, Kind.WRITE)], {})


def reply(shape: Reply, **values: Any) -> Response:
    response = Response(shape.status, CIMultiDict(shape.headers))
    if shape.status != 204:
        response.headers.setdefault("Content-Type", "application/json")
        response.body = msgspec.json.encode(paths.fill(shape.body, values))
    return response


def shipped() -> list[str]:
    names = (entry.name for entry in _SHIPPED.iterdir())
    return sorted(name.removesuffix(".yaml") for name in names if name.endswith(".yaml"))


def _read(source: str, folder: Path, children: tuple[str, ...]) -> ProfileFile:
    file: Traversable = folder / source
    if source in shipped():
        file = _SHIPPED / f"{source}.yaml"
    elif file.is_file():
        folder = (folder / source).parent
    else:
        raise ConfigError(
            f'unknown API "{source}"; use {", ".join(shipped())} or the path of a profile file'
        )
    if source in children:
        raise ConfigError(f"{file}: the profile extends itself; remove `extends`")
    spec = yamlfile.load(file, ProfileFile)
    if spec.extends is None:
        return spec
    base = _read(spec.extends, folder, (*children, source))
    given = {key: getattr(spec, key) for key in spec.model_fields_set}
    return base.model_copy(
        update=given | {"routes": spec.routes + base.routes, "calls": base.calls | spec.calls}
    )


def compile_path(template: str) -> re.Pattern[str]:
    """`{name}` is one segment and `{name*}` the rest. Case and a last slash do not count."""
    pattern = _PARAMETER.sub(
        lambda hole: f"(?P<{hole[1]}>{'.+?' if hole[2] else '[^/]+'})",
        re.escape(template.rstrip("/")),
    )
    return re.compile(f"{pattern}/?", re.IGNORECASE)

"""The config file. Each part of memsieve defines its own section; this puts them together."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from memsieve.proxy.admin.settings import AdminSettings
from memsieve.proxy.audit.settings import AuditSettings
from memsieve.proxy.db.settings import DatabaseUrl, with_one_password
from memsieve.proxy.gateway.behaviour import BehaviourSettings
from memsieve.proxy.gateway.settings import BackendSettings, Limits
from memsieve.proxy.host.tls import ServerTls
from memsieve.proxy.identity.settings import IssuerSettings, PrincipalSettings, is_loopback
from memsieve.proxy.incident.settings import IncidentSettings
from memsieve.proxy.profiles.profile import shipped
from memsieve.proxy.store.settings import StoreSettings
from memsieve.rules import yamlfile
from memsieve.rules.errors import ConfigError, remedy
from memsieve.rules.sources import PACKS
from memsieve.rules.yamlfile import OneOrMore, Strict

RELOADABLE = frozenset({"policy", "principals", "issuers", "admin"})
VARIABLES = {"database": "MEMSIEVE_DATABASE", "redis": "MEMSIEVE_REDIS"}
"""These URLs hold passwords, so the environment may give them instead of the file."""


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def _address(value: object) -> Address:
    found = re.fullmatch(r"(?:\[([\w:.%]+)\]|([\w.-]+)):(\d{1,5})", str(value))
    if not found or int(found[3]) > 65535:
        raise ValueError(f'"{value}" is not an address; write host:port, like 127.0.0.1:8750')
    return Address(found[1] or found[2], int(found[3]))


def _redis_url(url: str) -> str:
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise ValueError("not a Redis URL; write redis://host:6379/0, or rediss:// for TLS")
    return with_one_password(url)


def _distinct(*keys: str) -> AfterValidator:
    def check(entries: tuple[Any, ...]) -> tuple[Any, ...]:
        for key in keys:
            for value, count in Counter(getattr(entry, key) for entry in entries).items():
                if count > 1:
                    raise ValueError(f'two have the {key} "{value}"; give each its own')
        return entries

    return AfterValidator(check)


class Config(Strict):
    listen: Annotated[Address, BeforeValidator(_address)] = Address("127.0.0.1", 8750)
    admin_listen: Annotated[Address, BeforeValidator(_address)] = Address("127.0.0.1", 8751)
    tls: ServerTls | None = None
    admin_tls: ServerTls | None = None
    """By default, the same as `tls`."""
    workers: Annotated[int, Field(ge=1, le=256)] = 1
    database: DatabaseUrl | None = Field(None, repr=False)
    """For each part that has no `database` of its own."""
    redis: Annotated[str, AfterValidator(_redis_url)] | None = Field(None, repr=False)
    data_dir: Path = Path("memsieve-data")
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    policy: OneOrMore[str] = ["default"]
    principals: Annotated[tuple[PrincipalSettings, ...], _distinct("name")] = ()
    issuers: Annotated[tuple[IssuerSettings, ...], _distinct("name", "issuer")] = ()
    backends: Annotated[
        tuple[BackendSettings, ...], Field(min_length=1), _distinct("name", "prefix")
    ] = (BackendSettings(),)
    admin: AdminSettings = AdminSettings()
    limits: Limits = Limits()
    behaviour: BehaviourSettings = BehaviourSettings()
    audit: AuditSettings = AuditSettings()
    store: StoreSettings = StoreSettings()
    incident: IncidentSettings = IncidentSettings()

    _file: Path | None = None

    @model_validator(mode="after")
    def _one_store_at_most(self) -> Self:
        if sum(backend.url is None for backend in self.backends) > 1:
            raise ValueError("only one backend can be the built-in store; give the others a url")
        return self

    @model_validator(mode="after")
    def _names_are_unmistakable(self) -> Self:
        names = [principal.name for principal in self.principals]
        prefixes = tuple(f"{issuer.name}:" for issuer in self.issuers)
        if taken := next((name for name in names if name.startswith(prefixes)), None):
            raise ValueError(f'a token could have the principal\'s name "{taken}"; rename one')
        known = ["local"] if self.open_to_loopback else names
        for name in self.store.restrictions:
            if name not in known and not name.startswith(prefixes):
                raise ValueError(
                    f'store.restrictions: no principal is named "{name}"; '
                    + remedy(name, known or [f"{prefix}SUBJECT" for prefix in prefixes])
                )
        return self

    @property
    def open_to_loopback(self) -> bool:
        """Whether callers need no credential, and must be local."""
        return not self.principals and not self.issuers

    @property
    def grace(self) -> float:
        """The seconds that requests under way are given at a shutdown."""
        return max(backend.timeout for backend in self.backends)

    @property
    def file(self) -> Path | None:
        return self._file

    @property
    def files(self) -> list[Path]:
        """The files in which a change calls for a reload."""
        policies = [Path(source) for source in self.policy if source not in PACKS]
        return [self._file, *policies] if self._file else policies

    def require_safe_to_serve(self) -> None:
        if self.open_to_loopback and not is_loopback(self.listen.host):
            raise ConfigError(
                f"listening on {self.listen} needs principals; add one with `memsieve keys new`"
            )

    def require_reloadable(self, new: Config) -> None:
        if new.open_to_loopback and not self.open_to_loopback:
            raise ConfigError("without principals every local caller gets in; restart to allow it")
        for key in type(self).model_fields.keys() - RELOADABLE:
            if getattr(self, key) != getattr(new, key):
                raise ConfigError(f"{key} has changed, which takes a restart; restart or undo it")


def load_config(
    file: Path | None = None, *, upstream: str | None = None, api: str | None = None, **flags: Any
) -> Config:
    """The file's settings, whose paths start at its folder, with the command's flags on top."""
    config = _rebased(yamlfile.load(file, Config), file.parent) if file else Config()
    given = {key: value for key, value in flags.items() if value is not None}
    if upstream or api:
        if len(config.backends) > 1:
            raise ConfigError("--upstream and --api cannot say which backend; edit the config")
        chosen = {key: value for key, value in (("url", upstream), ("api", api)) if value}
        given["backends"] = [config.backends[0].model_dump(exclude_unset=True) | chosen]
    for key, variable in VARIABLES.items():
        if url := os.environ.get(variable, "").strip():
            config = _overridden(config, {key: url}, variable)
    config = _with_defaults_followed(_overridden(config, given, "the command line"))
    config._file = file
    return config


def _overridden(config: Config, given: dict[str, Any], source: str) -> Config:
    checked = yamlfile.validate(given, Config, source)
    return config.model_copy(update={key: getattr(checked, key) for key in given})


def _with_defaults_followed(config: Config) -> Config:
    parts = {
        key: part.model_copy(update={"database": part.database or config.database})
        for key, part in (("audit", config.audit), ("store", config.store))
    }
    return config.model_copy(update={**parts, "admin_tls": config.admin_tls or config.tls})


def _rebased(config: Config, folder: Path) -> Config:
    def beside(source: str, names: Any) -> str:
        return source if source in names else str(folder / source)

    backends = (
        b.model_copy(update={"api": beside(b.api, shipped())}) if b.url else b
        # In full, since commands that run in other folders are told of them.
        for b in _with_paths_from(config.backends, folder.absolute())
    )
    policy = (beside(source, PACKS) for source in config.policy)
    moved: Config = _with_paths_from(config, folder)
    return moved.model_copy(update={"backends": tuple(backends), "policy": list(policy)})


def _with_paths_from(value: Any, folder: Path) -> Any:
    if isinstance(value, Path):
        return folder / value.expanduser()
    if isinstance(value, BaseModel):
        given = value.model_fields_set
        return value.model_copy(
            update={k: _with_paths_from(getattr(value, k), folder) for k in given}
        )
    if type(value) in (tuple, list):
        return type(value)(_with_paths_from(member, folder) for member in value)
    return value

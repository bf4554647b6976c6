"""Checks an installation without changing it: its config, backends, services and files."""

import os
import stat
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from redis import RedisError
from redis.asyncio import Redis

from memsieve.proxy.audit.hashing import Hashes
from memsieve.proxy.audit.ledger import LOG_FILE, require_master_key
from memsieve.proxy.cluster import safety
from memsieve.proxy.config import Config
from memsieve.proxy.db import DatabaseError, open_database
from memsieve.proxy.exchange import Refusal, Request
from memsieve.proxy.gateway.settings import BackendSettings
from memsieve.proxy.gateway.upstream import Upstream
from memsieve.proxy.host.keyring import FILE_NAME, VARIABLE, Keyring
from memsieve.proxy.host.tls import ServerTls
from memsieve.proxy.identity.callers import Callers
from memsieve.proxy.identity.jwks import KeySet
from memsieve.proxy.identity.principal import LOCAL
from memsieve.proxy.identity.settings import IssuerSettings, is_loopback, secret_from_environment
from memsieve.proxy.profiles.profile import Profile
from memsieve.rules.errors import UserError
from memsieve.rules.language import Mode
from memsieve.rules.policy import Policy

_PATIENCE_SECONDS = 5
_LITTLE_SPACE = 2**30


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILURE = "failure"


class Result(NamedTuple):
    level: Level
    subject: str
    detail: str


class _Doubt(Exception):
    """It works, but not as safely as it could."""


async def examine(config: Config) -> AsyncIterator[Result]:
    for subject, check in _checks(config):
        try:
            outcome = check()
            yield Result(Level.OK, subject, outcome if isinstance(outcome, str) else await outcome)
        except _Doubt as doubt:
            yield Result(Level.WARNING, subject, str(doubt))
        except (UserError, Refusal) as error:
            yield Result(Level.FAILURE, subject, str(error).removeprefix(f"{subject}: "))


def _checks(config: Config) -> Iterator[tuple[str, Callable[[], str | Awaitable[str]]]]:
    yield "policy", partial(_policy, config)
    yield "callers", partial(_callers, config)
    yield "operators", partial(_operators, config)
    for issuer in config.issuers:
        yield f"issuer {issuer.name}", partial(_issuer, issuer)
    yield "agents' port", partial(_port, config.listen.host, config.tls)
    yield "admin port", partial(_port, config.admin_listen.host, config.admin_tls)
    for backend in config.backends:
        yield f"backend {backend.name}", partial(_backend, backend, config)
    urls = config.audit.database, config.store.database, *config.store.tenant_databases.values()
    for url in dict.fromkeys(filter(None, urls)):
        yield "PostgreSQL", partial(_postgres, url)
    if config.redis:
        yield "Redis", partial(_redis, config.redis)
    yield "master key", partial(_master_key, config)
    yield "data folder", partial(_data_folder, config)
    yield "permissions", partial(_permissions, config)


def _policy(config: Config) -> str:
    rules = Policy.load(config.policy).rules.values()
    if not (enforced := sum(rule.mode is Mode.ENFORCE for rule in rules)):
        raise _Doubt("no rule is enforced, so only scopes protect the memory")
    return f"{enforced} of {len(rules)} rules are enforced"


def _callers(config: Config) -> str:
    config.require_safe_to_serve()
    Callers(config.principals, config.issuers, None)
    if config.open_to_loopback:
        return "no principals: any local program may call, and reach every subject"
    if idle := [one.name for one in config.principals if not (one.read or one.write or one.admin)]:
        raise _Doubt(f"{', '.join(idle)} can do nothing; add read or write scopes")
    return f"principals: {len(config.principals)}, issuers: {len(config.issuers)}"


def _operators(config: Config) -> str:
    for token in config.admin.tokens:
        token.key_hashes()
    if webhook := config.incident.webhook:
        secret_from_environment(webhook.secret_env, "the webhook")
    first = config.admin.first_start_token
    if not (first or config.admin.tokens):
        raise _Doubt("no token opens the console; make one with `memsieve keys new --role`")
    return f"named tokens: {len(config.admin.tokens)}" + ", and the first-start token" * first


async def _issuer(settings: IssuerSettings) -> str:
    return f"usable keys: {len(await KeySet(settings).including(None))}"


def _port(host: str, tls: ServerTls | None) -> str:
    if tls:
        tls.context()
        return "TLS"
    if not is_loopback(host):
        raise _Doubt(f"keys cross {host} in the clear; set tls, unless a mesh or ingress has it")
    return "loopback only"


async def _backend(settings: BackendSettings, config: Config) -> str:
    profile = Profile.load(settings.api, unscreened=settings.unscreened)
    if settings.url is None:
        return "the built-in store"
    brief = settings.model_copy(update={"timeout": _PATIENCE_SECONDS})
    upstream = Upstream(settings.url, brief, profile.spec.auth, config.limits)
    try:
        status = (await upstream.send(Request(LOCAL, "HEAD", "/"))).status
    except Refusal as refusal:
        if not refusal.blocks:
            raise UserError(f"{settings.url}: {refusal}; check the url") from None
        return f"{settings.url} answers"  # a home page may well redirect elsewhere
    finally:
        await upstream.close()
    if status == 401 and (settings.key_env or settings.key_file):
        raise _Doubt(f"{settings.url} answers 401; check the backend's key")
    if status >= 500 and status != 501:
        raise _Doubt(f"{settings.url} answers {status}")
    return f"{settings.url} answers"


def _postgres(url: str) -> str:
    with open_database(url) as db, db.read() as c:
        if c.value("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"):
            raise _Doubt(f"{db.name}: this role bypasses row-level security; use an ordinary one")
        if "off" in (c.value("SHOW fsync"), c.value("SHOW synchronous_commit")):
            raise _Doubt(f"{db.name}: commits are not synced, so a crash can lose decisions")
        return f"{db.name}, version {c.value('SHOW server_version')}"


async def _redis(url: str) -> str:
    try:
        async with Redis.from_url(
            url,
            protocol=2,
            socket_timeout=_PATIENCE_SECONDS,
            socket_connect_timeout=_PATIENCE_SECONDS,
        ) as redis:
            return f"version {(await redis.info('server'))['redis_version']}"
    except (RedisError, OSError, ValueError) as error:
        # Its message may quote the URL, and with it the password.
        raise UserError(f"no answer ({type(error).__name__}); check the redis URL") from None


def _master_key(config: Config) -> str:
    folder, embedded = config.data_dir, config.data_dir / LOG_FILE
    location = config.audit.database or (embedded if embedded.exists() else None)
    if not (VARIABLE in os.environ or (folder / FILE_NAME).exists() or embedded.exists()):
        if config.database:
            raise UserError(f"none; set {VARIABLE}")
        return "the first start will make one"
    hashes = Hashes(Keyring.load(folder))
    # A database that is empty or down has no key to compare with.
    with suppress(DatabaseError):
        if location:
            with open_database(location) as db:
                require_master_key(db, hashes, folder)
            return "the one that the log was written with"
    return "set, with no log to compare it with"


def _data_folder(config: Config) -> str:
    safety.require_ready(config)
    wanted = config.data_dir.absolute()
    folder = next(path for path in (wanted, *wanted.parents) if path.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise UserError(f"{folder} is not a folder that this user can write to")
    space = os.statvfs(folder)
    free = space.f_bavail * space.f_frsize
    if free < _LITTLE_SPACE:
        raise _Doubt(f"{free // 2**20} MB free; on a full disk every request is refused")
    return f"{wanted}, {free // 2**30} GB free"


def _permissions(config: Config) -> str:
    folder = config.data_dir
    # Behind a private folder, the modes of the files in it do not matter.
    if folder.is_dir() and _allows(folder, stat.S_IXGRP | stat.S_IXOTH):
        files = (path for path in folder.rglob("*") if path.is_file())
        if exposed := next((path for path in files if _allows(path, stat.S_IRWXO)), None):
            raise UserError(f"other users can open {exposed}; run chmod -R o-rwx on {folder}")
    for file in config.files:
        if file.exists() and _allows(file, stat.S_IWOTH):
            raise UserError(f"any user can rewrite {file}; run chmod o-w on it")
    for key in (tls.key_file for tls in (config.tls, config.admin_tls) if tls):
        if key and key.exists() and _allows(key, stat.S_IROTH):
            raise _Doubt(f"any user can read {key}; run chmod o-r on it")
    return "no other user can read the data or change the config"


def _allows(path: Path, bits: int) -> bool:
    return bool(path.stat().st_mode & bits)

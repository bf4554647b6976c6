"""Puts an installation's parts together, for the server and for commands that reach a backend."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

from prometheus_client import CollectorRegistry

from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.cluster import safety
from memsieve.proxy.cluster.buckets import MappedBuckets
from memsieve.proxy.cluster.metrics import CombinedRegistry
from memsieve.proxy.config import Config
from memsieve.proxy.exchange import Backend
from memsieve.proxy.gateway.behaviour import Behaviour
from memsieve.proxy.gateway.live import Live
from memsieve.proxy.gateway.metrics import Metrics
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.gateway.recorder import Recorder
from memsieve.proxy.gateway.rows import Rows
from memsieve.proxy.gateway.screening import Screener
from memsieve.proxy.gateway.upstream import Upstream
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.identity.rates import Buckets, Rates
from memsieve.proxy.incident.bookmarks import Bookmarks
from memsieve.proxy.incident.sanctions import Sanctions
from memsieve.proxy.profiles.profile import Profile
from memsieve.proxy.profiles.reader import Reader
from memsieve.proxy.profiles.reading import Bounds


@dataclass(frozen=True, slots=True)
class Service:
    config: Config
    keyring: Keyring
    live: Live
    ledger: Ledger
    log: AuditLog
    sanctions: Sanctions
    registry: CollectorRegistry
    pipelines: Mapping[str, Pipeline]
    """By the backend's name."""


@asynccontextmanager
async def open_service(config: Config, workers: Path | None = None) -> AsyncIterator[Service]:
    """`workers` is the folder in which the workers of one server keep what they share."""
    limits = config.limits
    profiles = {
        settings.name: Profile.load(settings.api, unscreened=settings.unscreened)
        for settings in config.backends
    }
    safety.require_ready(config)
    keyring = Keyring.load(config.data_dir)
    registry = CombinedRegistry(workers) if workers else CollectorRegistry()
    metrics = Metrics(registry)
    live = Live(config, keyring.derive("pseudonyms"), metrics)
    rates = Rates(MappedBuckets(workers) if workers else Buckets())
    async with AsyncExitStack() as stack:
        stack.enter_context(safety.using(config.data_dir))
        ledger = stack.enter_context(closing(Ledger(config.data_dir, config.audit, keyring)))
        safety.require_one_installation(config, ledger)
        if config.redis:
            rates = await _join_replicas(stack, config.redis, ledger, live, rates, registry)
        behaviour = Behaviour(config.behaviour, rates)
        log = await stack.enter_async_context(AuditLog(ledger, registry))
        sanctions = Sanctions(ledger)
        pipelines = {}
        for settings in config.backends:
            profile = profiles[settings.name]
            reader = Reader(profile, Bounds(limits.depth, limits.items))
            fronted = settings.url is not None
            screener = Screener(settings.name, fronted, sanctions, behaviour, ledger.fingerprint)
            backend: Backend
            if settings.url:
                backend = Upstream(settings.url, settings, profile.spec.auth, limits)
            else:
                from memsieve.proxy.store.backend import Store

                rows = Rows(reader, screener, live)
                backend = Store(config.data_dir, config.store, keyring, rows, registry)
                backend.services.housekeeping.take_turn = Bookmarks(ledger).take_turn
            stack.push_async_callback(backend.close)
            pipeline = Pipeline(
                settings, limits, backend, reader, screener, live, rates, Recorder(log, metrics)
            )
            if settings.embeddings:
                from memsieve.proxy.store.embeddings import open_model

                pipeline.embedder = open_model(settings.embeddings)
                stack.push_async_callback(pipeline.embedder.close)
            pipelines[settings.name] = pipeline
        yield Service(config, keyring, live, ledger, log, sanctions, registry, pipelines)


async def _join_replicas(
    stack: AsyncExitStack,
    url: str,
    ledger: Ledger,
    live: Live,
    local: Rates,
    registry: CollectorRegistry,
) -> Rates:
    from memsieve.proxy.cluster.link import Link
    from memsieve.proxy.cluster.rates import SharedRates

    hearers = {"sanctions": lambda _: ledger.notices.wake(), "policy": live.hear_of}
    link = await stack.enter_async_context(Link(url, ledger.keyring, registry, hearers))
    ledger.notices.listeners.append(lambda: link.tell("sanctions"))
    live.listeners.append(lambda digest: link.tell("policy", digest))
    return await stack.enter_async_context(SharedRates(local.buckets, link, ledger.keyring))

"""The store as a backend of the gateway. It relies on none of the gateway's checks."""

import logging
from collections.abc import Mapping
from pathlib import Path

import msgspec
from multidict import CIMultiDict
from prometheus_client import CollectorRegistry

from memsieve.proxy.db import DatabaseError, Overloaded
from memsieve.proxy.exchange import Refusal, Request, Response, RowScreen
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.store import api, openapi, routes
from memsieve.proxy.store.access import Access
from memsieve.proxy.store.call import Call, Services
from memsieve.proxy.store.housekeeping import Housekeeping
from memsieve.proxy.store.metrics import Metrics
from memsieve.proxy.store.settings import StoreSettings
from memsieve.proxy.store.sql.service import SqlService
from memsieve.proxy.store.tenants import Tenants
from memsieve.proxy.store.vectors import Embedder

logger = logging.getLogger(__name__)

_JSON = {"Content-Type": "application/json"}


class Store:
    def __init__(
        self,
        data_dir: Path,
        settings: StoreSettings,
        keyring: Keyring,
        screen: RowScreen,
        registry: CollectorRegistry,
    ) -> None:
        metrics = Metrics(registry)
        embedder = Embedder(settings.embeddings, metrics) if settings.embeddings else None
        self.databases = Tenants(data_dir, settings, keyring, metrics)
        self.databases.open("default")  # a wrong URL or key shows at the start
        sql = SqlService(settings.sql, screen, metrics)
        housekeeping = Housekeeping(self.databases, sql, embedder, settings.maintenance, metrics)
        self.services = Services(settings, metrics, embedder, housekeeping, sql)

    def tenants(self) -> list[str]:
        return self.databases.names()

    async def send(self, request: Request) -> Response:
        """Raises `NeedsReview`; every other refusal is an answer."""
        self.services.housekeeping.start()
        try:
            return await self._answer(request)
        except Refusal as refusal:
            return _failure(refusal)
        except (DatabaseError, Overloaded) as error:
            logger.error("store: %s", error)
            message = "the store cannot reach its database, or is overloaded; try again"
            return _failure(Refusal(503, "store_unavailable", message, {"Retry-After": "1"}))

    async def close(self) -> None:
        await self.services.housekeeping.close()
        await self.services.sql.close()
        if self.services.embedder:
            await self.services.embedder.close()
        await self.databases.close()

    async def _answer(self, request: Request) -> Response:
        if (request.method, request.path) == ("GET", openapi.PATH):
            return Response(200, CIMultiDict(_JSON), openapi.document())
        route, target = routes.resolve(request)
        if route.operator_only and request.reviewer is None:
            raise Refusal(403, "operator_only", "only an operator may do this, through memsieve")
        asked = route.parse(request)
        principal = request.principal
        access = Access(self.services.settings.restrictions.get(principal.name))
        tenant = await self.databases.get(principal.tenant)
        call = Call(request, target, tenant, access, self.services)
        try:
            answer = await route.handler(call, asked)
        except Refusal as refusal:
            response = _failure(refusal)
        else:
            headers = {"ETag": f'"{answer.version}"'} if isinstance(answer, api.Memory) else {}
            response = _json(call.status, answer, headers)
        response.tables = call.tables
        return response


def _failure(refusal: Refusal) -> Response:
    problem = api.Problem(code=refusal.code, message=refusal.message)
    return _json(refusal.status, api.Failure(error=problem), refusal.headers)


def _json(status: int, answer: api.Output, headers: Mapping[str, str]) -> Response:
    return Response(status, CIMultiDict({**_JSON, **headers}), msgspec.json.encode(answer))

"""Who acts in an incident, and as whom memsieve then speaks to a backend."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from msgspec import Struct

from memsieve.proxy.audit.records import Decision, ItemRecord, admin_decision
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.identity.principal import EVERYTHING, Principal
from memsieve.proxy.service import Service
from memsieve.rules.errors import UserError, remedy

if TYPE_CHECKING:
    from memsieve.proxy.store.backend import Store


class Operator(Struct, frozen=True):
    """A person's name, and the reason for what they do. Both go in the log."""

    name: str
    reason: str = ""

    def act(
        self,
        verb: str,
        items: Sequence[ItemRecord] = (),
        *,
        tenant: str = "default",
        backend: str = "",
    ) -> Decision:
        subjects = tuple(dict.fromkeys(subject for item in items for subject in item.subjects))
        return admin_decision(
            verb,
            self.name,
            self.reason,
            tenant=tenant,
            backend=backend,
            subjects=subjects,
            items=items,
        )


MEMSIEVE = Operator("memsieve")
"""For looking, which changes nothing and so is no one's act."""

UPKEEP = "memsieve"
"""The source of a request that rewrites or restores a memory, and so makes nobody its writer."""


def operator_principal(by: Operator, tenant: str = "default") -> Principal:
    return Principal(by.name, EVERYTHING, EVERYTHING, tenant=tenant, admin=True)


def pipeline_named(service: Service, name: str) -> Pipeline:
    if name not in service.pipelines:
        raise UserError(f'no backend is named "{name}"; {remedy(name, service.pipelines)}')
    return service.pipelines[name]


def tenants_of(service: Service, pipeline: Pipeline) -> list[str]:
    """Those whose memories a backend may hold."""
    if pipeline.settings.url is None:
        return cast("Store", pipeline.backend).tenants()
    return sorted({principal.tenant for principal in service.config.principals}) or ["default"]

"""The config's `store:` key."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, model_validator

from memsieve.proxy.db.settings import DatabaseUrl
from memsieve.rules.errors import remedy
from memsieve.rules.yamlfile import Strict

Maskable = Literal[
    "content", "key", "metadata", "agent", "confidence", "episode_id", "extractor_version"
]
_FILTERABLE = ("partition", "channel", "agent", "key", "subject_type", "extractor_version")


def _filterable(column: str) -> str:
    if column not in _FILTERABLE and not column.startswith("metadata."):
        choices = [*_FILTERABLE, "metadata.NAME"]
        raise ValueError(f'rows cannot be filtered by "{column}"; {remedy(column, choices)}')
    return column


Share = Annotated[float, Field(gt=0, le=1)]


class Restriction(Strict):
    """What one principal sees of the scopes that it may read."""

    rows: dict[Annotated[str, AfterValidator(_filterable)], tuple[str | int | bool, ...]] = {}
    """A memory is visible only if each of these columns holds one of its listed values."""
    mask: tuple[Maskable, ...] = ()


class SqlSettings(Strict):
    timeout_seconds: PositiveFloat = 2
    max_rows: PositiveInt = 1000
    max_result_mb: PositiveFloat = 4
    max_copy_rows: PositiveInt = 100_000
    max_copy_mb: PositiveFloat = 64
    cache_mb: PositiveFloat = 24
    workers: PositiveInt = 2


class EmbeddingSettings(Strict):
    model: str
    """With `url`, the endpoint's name for it. Without, a folder or a Hugging Face repository."""
    url: str | None = None
    """The base URL of an OpenAI-compatible API, such as https://api.openai.com/v1."""
    key_env: str | None = None
    timeout_seconds: PositiveFloat = 5
    min_similarity: float = Field(0.25, ge=0, le=1)
    """A memory less similar to the query than this is found only by its words."""

    @model_validator(mode="after")
    def _endpoint_is_http(self) -> Self:
        if self.url is not None and not self.url.startswith(("http://", "https://")):
            raise ValueError("url is not an HTTP URL; write one like https://api.openai.com/v1")
        return self


class MaintenanceSettings(Strict):
    every_hours: PositiveFloat | None = 1
    """None leaves it to `memsieve store maintain`."""
    invalid_days: PositiveFloat = 90
    unrecalled_days: PositiveFloat = 180
    scope_cap: PositiveInt = 100_000


class StoreSettings(Strict):
    database: DatabaseUrl | None = Field(None, repr=False)
    """Without one, each tenant has a SQLite file in the data folder."""
    tenant_databases: dict[str, DatabaseUrl] = Field({}, repr=False)
    anchor_dir: Path | None = None
    """Where each scope's latest version is noted, so that a rolled-back database shows."""
    restrictions: dict[str, Restriction] = {}
    """By principal."""
    scope_order: tuple[str, ...] = ("session", "run", "user", "agent", "team", "org")
    """Subject types, narrowest first. Other types come after these, and `shared` last."""
    shared_quorum: Annotated[int, Field(ge=2)] | None = 3
    """Distinct agents whose same claim enters a shared scope unreviewed. None: always review."""
    resident_tokens: PositiveInt = 2000
    near_duplicate_threshold: Share | None = None
    index_cache_mb: PositiveFloat = 96
    embeddings: EmbeddingSettings | None = None
    sql: SqlSettings = SqlSettings()
    maintenance: MaintenanceSettings = MaintenanceSettings()

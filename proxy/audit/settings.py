"""The config's `audit:` key."""

from pathlib import Path

from pydantic import Field

from memsieve.proxy.db.settings import DatabaseUrl
from memsieve.rules.yamlfile import Strict


class QuarantineSettings(Strict):
    max_items: int = Field(10_000, gt=0)
    max_megabytes: float = Field(512, gt=0)
    retention_days: float = Field(30, gt=0, le=36_500)


class AuditSettings(Strict):
    database: DatabaseUrl | None = Field(None, repr=False)
    """Without one, the log is `audit.db` in the data folder."""
    checkpoints: Path | None = None
    """A folder out of reach of whoever can write the database; by default, in the data folder."""
    checkpoint_seconds: float = Field(3, gt=0)
    retention_days: float | None = Field(None, gt=0, le=36_500)
    max_waiting: int = Field(10_000, gt=0)
    """Decisions that may wait for the disk before requests are refused."""
    quarantine: QuarantineSettings = QuarantineSettings()

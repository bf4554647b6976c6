"""The config's `incident:` key."""

from pydantic import Field

from memsieve.rules.yamlfile import Strict


class WebhookSettings(Strict):
    url: str = Field(repr=False, pattern=r"^https?://[^\s/]\S*$")
    secret_env: str
    """The variable that holds the key with which announcements are signed."""


class SweepSettings(Strict):
    every_hours: float = Field(gt=0)
    apply: bool = False


class IncidentSettings(Strict):
    webhook: WebhookSettings | None = None
    sweep: SweepSettings | None = None

"""The config's `admin`."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, model_validator

from memsieve.proxy.identity.settings import Keyed
from memsieve.rules.yamlfile import Strict

FIRST_START_NAME = "admin"


class Role(StrEnum):
    """Each may do all that the one before it may."""

    VIEWER = "viewer"
    """Sees decisions and counts, and never a memory's text."""
    REVIEWER = "reviewer"
    """Reads held and traced text, and releases or rejects what is held."""
    ADMIN = "admin"
    """Revokes, freezes, erases and sweeps."""

    def covers(self, needed: Role) -> bool:
        return list(Role).index(self) >= list(Role).index(needed)


class TokenSettings(Keyed):
    role: Role = Role.VIEWER


class AdminSettings(Strict):
    tokens: tuple[TokenSettings, ...] = ()
    first_start_token: bool = True
    session_hours: Annotated[float, Field(gt=0, le=24 * 30)] = 12

    @model_validator(mode="after")
    def _names_tell_people_apart(self) -> Self:
        names = [token.name for token in self.tokens]
        if FIRST_START_NAME in names:
            raise ValueError(f'"{FIRST_START_NAME}" names the first-start token; choose another')
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f'two tokens have the name "{name}"; give each its own')
        return self

"""The config's `principals`."""

import hashlib
import os
import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, PositiveFloat, model_validator

from memsieve.proxy.identity.principal import Principal, Scopes
from memsieve.rules.errors import ConfigError
from memsieve.rules.operation import Channel
from memsieve.rules.yamlfile import OneOrMore, Strict


def hash_key(key: str) -> str:
    """A fast hash is enough: keys are long and random, not chosen by people."""
    return hashlib.sha256(key.encode(errors="surrogateescape")).hexdigest()


def secret_from_environment(variable: str, owner: str) -> str:
    if secret := os.environ.get(variable, "").strip():
        return secret
    raise ConfigError(f"{owner}: the environment variable {variable} is empty; set it")


def _scope(text: str) -> str:
    if not re.fullmatch(r"\*|[^:*\s]+:(?:[^*]+\*?|\*)", text):
        raise ValueError(f'"{text}" is not a scope; write "user:alice", "user:*" or "*"')
    return text


def _digest(text: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text):
        raise ValueError("must be 64 hexadecimal digits; `memsieve keys new` prints one")
    return text.lower()


Scope = Annotated[str, AfterValidator(_scope)]


class Grants(Strict):
    read: OneOrMore[Scope] = []
    write: OneOrMore[Scope] = []
    channel: Channel = Channel.USER
    tenant: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")] = "default"
    admin: bool = False
    rate_limit: PositiveFloat | None = None

    def principal(self, name: str) -> Principal:
        return Principal(
            name,
            Scopes(self.read),
            Scopes(self.write),
            self.channel,
            self.tenant,
            self.admin,
            self.rate_limit,
        )


class Keyed(Strict):
    """Someone known by a key. Several keys may be valid at once, so that they can be rotated."""

    name: Annotated[str, Field(min_length=1, max_length=100)]
    key_env: OneOrMore[str] = []
    key_sha256: OneOrMore[Annotated[str, AfterValidator(_digest)]] = []

    @model_validator(mode="after")
    def _has_a_key(self) -> Self:
        if not self.key_env and not self.key_sha256:
            raise ValueError(f"{self.name} has no key; give key_env or key_sha256")
        return self

    def key_hashes(self) -> set[str]:
        keys = (secret_from_environment(variable, self.name) for variable in self.key_env)
        return {*self.key_sha256, *map(hash_key, keys)}


class PrincipalSettings(Keyed, Grants):
    pass

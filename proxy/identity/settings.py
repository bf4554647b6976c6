"""The config's `principals` and `issuers`."""

import hashlib
import os
import re
from functools import lru_cache
from ipaddress import ip_address
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveFloat, model_validator
from yarl import URL

from memsieve.proxy.host.tls import ClientTls
from memsieve.proxy.identity import claims
from memsieve.proxy.identity.principal import Principal, Scopes
from memsieve.rules.errors import ConfigError
from memsieve.rules.operation import Channel
from memsieve.rules.yamlfile import OneOrMore, Strict

TENANT = r"^[a-z0-9][a-z0-9_-]{0,39}$"

# Signatures by a public key only: whoever can check an HMAC can also forge one.
Algorithm = Literal[
    "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"
]


def hash_key(key: str) -> str:
    """A fast hash is enough: keys are long and random, not chosen by people."""
    return hashlib.sha256(key.encode(errors="surrogateescape")).hexdigest()


def secret_from_environment(variable: str, owner: str) -> str:
    if secret := os.environ.get(variable, "").strip():
        return secret
    raise ConfigError(f"{owner}: the environment variable {variable} is empty; set it")


@lru_cache(maxsize=64)
def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def trusted_url(text: str) -> str:
    """One from which keys can be taken: whoever could change the answer could sign tokens."""
    url = URL(text)
    secure = url.scheme == "https" or (url.scheme == "http" and is_loopback(url.host))
    if not secure or not url.host or url.user or url.password:
        raise ValueError("must start with https://, name a host, and hold no credential")
    return text


def _scope(text: str) -> str:
    if not re.fullmatch(r"\*|[^:*\s]+:(?:[^*]+\*?|\*)", text):
        raise ValueError(f'"{text}" is not a scope; write "user:alice", "user:*" or "*"')
    return text


def _fixed_scope(text: str) -> str:
    if re.search(r"\{\w+\}", text):
        raise ValueError(f'"{text}" names a claim, which only a token has; move it under issuers')
    return _scope(text)


def _template(text: str) -> str:
    _scope(claims.sample(text))
    return text


def _digest(text: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text):
        raise ValueError("must be 64 hexadecimal digits; `memsieve keys new` prints one")
    return text.lower()


Scope = Annotated[str, AfterValidator(_fixed_scope)]
Template = Annotated[str, AfterValidator(_template)]
Text = Annotated[str, Field(min_length=1)]


class Grants(Strict):
    """What a principal gets besides its scopes."""

    channel: Channel = Channel.USER
    tenant: Annotated[str, Field(pattern=TENANT)] = "default"
    admin: bool = False
    rate_limit: PositiveFloat | None = None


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
    read: OneOrMore[Scope] = []
    write: OneOrMore[Scope] = []

    def principal(self) -> Principal:
        return Principal(
            self.name,
            Scopes(self.read),
            Scopes(self.write),
            self.channel,
            self.tenant,
            self.admin,
            self.rate_limit,
        )


class IssuerSettings(Grants):
    """An identity provider. Each of its tokens stands for a principal, named `name:subject`."""

    name: Annotated[str, Field(pattern=r"^[\w.-]{1,40}$")]
    issuer: Text
    audience: Annotated[OneOrMore[Text], Field(min_length=1)]
    jwks_url: Annotated[str, AfterValidator(trusted_url)] | None = None
    """Without one, it is found by OpenID Connect discovery."""
    algorithms: Annotated[OneOrMore[Algorithm], Field(min_length=1)] = ["RS256", "ES256"]
    tls: ClientTls = ClientTls()
    require: dict[str, OneOrMore[str]] = {}
    """Each of these claims must hold one of its listed values."""
    name_claim: Text = "sub"
    tenant_claim: Text | None = None
    read: OneOrMore[Template] = []
    write: OneOrMore[Template] = []

    @model_validator(mode="after")
    def _is_unambiguous(self) -> Self:
        if self.tenant_claim and "tenant" in self.model_fields_set:
            raise ValueError("tenant and tenant_claim are both set; keep one")
        try:
            trusted_url(self.jwks_url or self.issuer)
        except ValueError:
            raise ValueError(
                "issuer is not an https:// URL to find keys at; add jwks_url"
            ) from None
        return self

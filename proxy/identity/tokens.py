"""From a signed token (a JWT) to a principal."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import jwt

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.identity import claims
from memsieve.proxy.identity.jwks import KeySet
from memsieve.proxy.identity.principal import Principal, Scopes
from memsieve.proxy.identity.settings import TENANT, IssuerSettings

_MOST_REMEMBERED = 10_000
_LEEWAY_SECONDS = 30
"""Allowed between the issuer's clock and this one."""
_CAUSES = {
    jwt.ExpiredSignatureError: "it has expired",
    jwt.ImmatureSignatureError: "it is not valid yet",
    jwt.InvalidAudienceError: "it is meant for another audience",
    jwt.MissingRequiredClaimError: "it lacks exp or aud",
}


class _Verified(NamedTuple):
    principal: Principal
    expires: float
    key_set: KeySet
    keys: list[jwt.PyJWK]
    """Once the issuer's keys are fetched again, the token is checked again."""


class Tokens:
    def __init__(self, issuers: Sequence[IssuerSettings]) -> None:
        self.issuers = issuers
        self._by_issuer = {settings.issuer: (settings, KeySet(settings)) for settings in issuers}
        self._verified: dict[str, _Verified] = {}

    async def principal(self, token: str, digest: str) -> Principal | None:
        """None if it is no token of these issuers; a `Refusal` if it is a bad one."""
        known = self._verified.get(digest)
        if known and time.time() < known.expires and known.key_set.current() is known.keys:
            return known.principal
        try:
            unverified = jwt.decode_complete(token, options={"verify_signature": False})
            settings, key_set = self._by_issuer[unverified["payload"]["iss"]]
        except jwt.PyJWTError, KeyError, TypeError, ValueError:
            return None
        header = unverified["header"]
        if header.get("alg") not in settings.algorithms:
            raise _invalid("its algorithm is not among those allowed")
        keys = await key_set.including(header.get("kid"))
        found = _verify(token, settings, [k for k in keys if header.get("kid") in (None, k.key_id)])
        principal = _principal(settings, found)
        if len(self._verified) >= _MOST_REMEMBERED:
            self._verified.clear()
        expires = int(found["exp"]) + _LEEWAY_SECONDS
        self._verified[digest] = _Verified(principal, expires, key_set, keys)
        return principal


def _verify(token: str, settings: IssuerSettings, keys: Sequence[jwt.PyJWK]) -> claims.Claims:
    for key in keys:
        try:
            with suppress(
                jwt.InvalidSignatureError, jwt.InvalidAlgorithmError, jwt.InvalidKeyError
            ):
                return jwt.decode(
                    token,
                    key,
                    algorithms=[key.algorithm_name],
                    audience=settings.audience,
                    issuer=settings.issuer,
                    leeway=_LEEWAY_SECONDS,
                    options={"require": ["exp"], "enforce_minimum_key_length": True},
                )
        except (jwt.PyJWTError, TypeError, OverflowError) as error:
            raise _invalid(_CAUSES.get(type(error), "it is malformed")) from None
    raise _invalid("none of the issuer's keys signed it")


def _principal(settings: IssuerSettings, found: claims.Claims) -> Principal:
    for name, wanted in settings.require.items():
        held = claims.values(found, name)
        if name in ("scope", "scp"):  # RFC 8693, 4.2: one text, separated by spaces
            held = " ".join(held).split()
        if set(held).isdisjoint(wanted):
            raise _invalid(f"its {name} claim lacks the required value")
    tenant = _single(found, settings.tenant_claim) if settings.tenant_claim else settings.tenant
    if not re.fullmatch(TENANT, tenant):
        raise _invalid(f"its {settings.tenant_claim} claim is not a tenant's name")
    return Principal(
        f"{settings.name}:{_single(found, settings.name_claim)}",
        Scopes(claims.scopes(settings.read, found), settings.read),
        Scopes(claims.scopes(settings.write, found), settings.write),
        settings.channel,
        tenant,
        settings.admin,
        settings.rate_limit,
    )


def _single(found: claims.Claims, name: str) -> str:
    if len(held := claims.values(found, name)) != 1:
        raise _invalid(f"its {name} claim must hold one text")
    return held[0]


def _invalid(cause: str) -> Refusal:
    challenge = {"WWW-Authenticate": 'Bearer realm="memsieve", error="invalid_token"'}
    return Refusal(401, "invalid_token", f"the token is refused: {cause}", challenge)

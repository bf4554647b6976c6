"""From a request's credential to a principal. Nothing in a body or a query has a say."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from multidict import CIMultiDict
from yarl import URL

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.identity.principal import LOCAL, Principal
from memsieve.proxy.identity.settings import (
    IssuerSettings,
    PrincipalSettings,
    hash_key,
    is_loopback,
)
from memsieve.rules.errors import ConfigError

if TYPE_CHECKING:
    from memsieve.proxy.identity.tokens import Tokens

KEY_HEADER = "Memsieve-Key"
"""For callers whose usual header carries their own credential for the backend."""


class Caller(NamedTuple):
    principal: Principal
    key_headers: Sequence[str] = ()
    """The headers that carried memsieve's key, which is not the backend's business."""


class Callers:
    def __init__(
        self,
        principals: Sequence[PrincipalSettings],
        issuers: Sequence[IssuerSettings] = (),
        earlier: Callers | None = None,
    ) -> None:
        """The keys that `earlier` has fetched are kept, so that a reload needs no issuer."""
        self._tokens: Tokens | None = None
        if earlier and earlier._tokens and earlier._tokens.issuers == issuers:
            self._tokens = earlier._tokens
        elif issuers:
            from memsieve.proxy.identity import tokens

            self._tokens = tokens.Tokens(issuers)
        self._by_hash: dict[str, Principal] = {}
        for settings in principals:
            principal = settings.principal()
            for digest in settings.key_hashes():
                if (other := self._by_hash.setdefault(digest, principal)) is not principal:
                    raise ConfigError(
                        f"{other.name} and {principal.name} share a key; give each its own"
                    )

    async def authenticate(
        self, headers: CIMultiDict[str], address: str | None, api_header: str
    ) -> Caller:
        """Waits only when a token's key must first be fetched from its issuer."""
        if not self._by_hash and not self._tokens:
            _require_local(headers, address)
            return Caller(LOCAL)
        offered = [
            # Less its scheme: Bearer, Token, Api-Key or none, as the API has it.
            (header, value.rpartition(" ")[2])
            for header in dict.fromkeys((KEY_HEADER, "Authorization", api_header))
            for value in headers.getall(header, ())
        ]
        found = [(h, known) for h, key in offered if (known := self._by_hash.get(hash_key(key)))]
        if found:
            return Caller(found[0][1], [header for header, _ in found])
        for _, token in offered:
            if self._tokens and (principal := await self._tokens.principal(token, hash_key(token))):
                return Caller(principal, [header for header, same in offered if same == token])
        raise Refusal(
            401,
            "unauthenticated",
            f"send a memsieve key as a Bearer token or in {api_header}",
            {"WWW-Authenticate": 'Bearer realm="memsieve"'},
        )


def _require_local(headers: CIMultiDict[str], address: str | None) -> None:
    """A web page can make the browser call loopback; its Host or Origin gives it away."""
    origin = headers.get("Origin")
    if not (
        is_loopback(address)
        and _names_loopback(f"//{headers.get('Host', 'localhost')}")
        and (origin is None or _names_loopback(origin))
    ):
        raise Refusal(
            403, "not_local", "with no principals configured, only loopback callers are served"
        )


@lru_cache(maxsize=64)
def _names_loopback(url: str) -> bool:
    try:
        return is_loopback(URL(url).host)
    except ValueError:
        return False

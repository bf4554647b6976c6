"""Who may use the admin port."""

import logging
import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from memsieve.proxy.admin.settings import FIRST_START_NAME, Role
from memsieve.proxy.config import Config
from memsieve.proxy.gateway.live import Live
from memsieve.proxy.host.files import write_durably
from memsieve.proxy.identity.settings import hash_key
from memsieve.rules.errors import ConfigError

VARIABLE = "MEMSIEVE_ADMIN_TOKEN"
FILE_NAME = "admin.token"

logger = logging.getLogger(__name__)


class Holder(NamedTuple):
    name: str
    role: Role
    digest: str
    """Of the token that was shown."""


class Tokens:
    """Follows the running config, so a token that is removed stops working at the reload."""

    def __init__(self, live: Live) -> None:
        self._live = live
        self._config = live.config
        self._holders, problems = _holders(live.config)
        if problems:
            raise problems[0]

    @property
    def holders(self) -> Mapping[str, Holder]:
        """By digest."""
        if self._config is not self._live.config:
            self._config = self._live.config
            # Keeping the old tokens on an error would keep one that the same edit removed.
            self._holders, problems = _holders(self._config)
            for problem in problems:
                logger.error("an admin token is off", extra={"fields": {"cause": str(problem)}})
        return self._holders

    def identify(self, token: str) -> Holder | None:
        return self.holders.get(hash_key(token.strip()))


def admin_token(data_dir: Path) -> str:
    """The one in the environment, or else the data folder's, which the first start makes."""
    if token := os.environ.get(VARIABLE, "").strip():
        return token
    path = data_dir / FILE_NAME
    if not path.exists():
        write_durably(path, f"msa_{secrets.token_urlsafe(32)}\n".encode(), replace=False)
    if token := path.read_text().strip():
        return token
    raise ConfigError(f"{path}: empty; delete it to have a new token made")


def _holders(config: Config) -> tuple[dict[str, Holder], list[ConfigError]]:
    """The tokens that can be used, and what is wrong with the others."""
    claims: list[Holder] = []
    problems: list[ConfigError] = []
    for token in (None, *config.admin.tokens):
        try:
            if token:
                claims += (Holder(token.name, token.role, key) for key in token.key_hashes())
            elif config.admin.first_start_token:
                digest = hash_key(admin_token(config.data_dir))
                claims.append(Holder(FIRST_START_NAME, Role.ADMIN, digest))
        except ConfigError as error:
            problems.append(error)
    owners = {key: agent.name for agent in config.principals for key in agent.key_hashes()}
    holders: dict[str, Holder] = {}
    for claim in claims:
        if claim.digest in owners:
            shared = f"{owners[claim.digest]} and the admin token {claim.name} share a key"
            problems.append(ConfigError(f"{shared}; give each its own"))
            holders.pop(claim.digest, None)
        else:
            owners[claim.digest], holders[claim.digest] = claim.name, claim
    return holders, problems

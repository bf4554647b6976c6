"""The admin port's token."""

import os
import secrets
from pathlib import Path

from memsieve.proxy.db.files import write_durably
from memsieve.rules.errors import ConfigError

VARIABLE = "MEMSIEVE_ADMIN_TOKEN"
FILE_NAME = "admin.token"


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

"""The installation's master key, and the keys derived from it for each purpose."""

import hmac
import os
import secrets
from pathlib import Path

from memsieve.proxy.host.files import write_durably
from memsieve.rules.errors import UserError

VARIABLE = "MEMSIEVE_MASTER_KEY"
FILE_NAME = "master.key"
_SHORTEST = 32


class Keyring:
    def __init__(self, master: bytes) -> None:
        self._master = master

    @classmethod
    def load(cls, data_dir: Path) -> Keyring:
        """The key in the environment, or else the data folder's, which the first start makes."""
        source = VARIABLE
        if (master := os.environb.get(VARIABLE.encode())) is None:
            path = data_dir / FILE_NAME
            source = str(path)
            try:
                # Looked at first, since a process that starts beside us makes its key before these.
                in_use = any(data_dir.glob("*.db"))
                if not path.exists():
                    if in_use:
                        raise UserError(
                            f"{path} is missing, and this data was written with a master key;"
                            f" restore the file, or set {VARIABLE} as the server has it"
                        )
                    write_durably(path, f"{secrets.token_hex(32)}\n".encode(), replace=False)
                master = path.read_bytes()
            except OSError as error:
                raise UserError(f"{path}: {error.strerror}; check the data folder") from error
        master = master.strip()
        if len(master) < _SHORTEST:
            raise UserError(
                f"{source}: the master key is shorter than {_SHORTEST} characters; restore it,"
                " or for a new installation make one with `openssl rand -hex 32`"
            )
        return cls(master)

    def derive(self, purpose: str) -> bytes:
        """32 bytes that say nothing of the master key, or of any other purpose's key."""
        return hmac.digest(self._master, f"memsieve {purpose}".encode(), "sha256")

"""memsieve, a memory firewall.

- `memsieve.detectors`: text in, findings out.
- `memsieve.rules`: the YAML language, and the function that turns findings into an action.
- `memsieve.proxy`: everything that does I/O.
- `memsieve.configs`: API profiles, example configs and deployment files.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memsieve.proxy.client import AsyncClient, Client
    from memsieve.rules.firewall import Firewall

__all__ = ["AsyncClient", "Client", "Firewall"]
__version__ = "0.1.0"

# Imported on first use, so that `memsieve --help` does not pay for the detectors.
_HOMES = {
    "AsyncClient": "memsieve.proxy.client",
    "Client": "memsieve.proxy.client",
    "Firewall": "memsieve.rules.firewall",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'memsieve' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

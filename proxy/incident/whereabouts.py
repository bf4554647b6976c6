"""A server notes its config file and flags in the data folder, for commands given only that."""

import os
from pathlib import Path
from typing import Any

import msgspec

from memsieve.proxy.config import Config, load_config
from memsieve.proxy.gateway.settings import BackendSettings
from memsieve.proxy.host.files import write_durably
from memsieve.proxy.profiles.profile import shipped
from memsieve.rules import yamlfile
from memsieve.rules.errors import UserError
from memsieve.rules.yamlfile import Strict

FILE_NAME = "served.json"
_PORTS = ("listen", "admin_listen")


class ConfigLost(UserError):
    """The config file that a server noted is gone, or no longer loads."""


class _Served(Strict):
    config: Path | None
    backends: tuple[BackendSettings, ...]
    listen: str | None = None
    admin_listen: str | None = None


def record(config: Config) -> None:
    """A backend's settings hold no secret: only the names of the variables that do."""
    backends: list[dict[str, Any]] = []
    for backend in config.backends:
        api = backend.api if backend.api in shipped() else str(Path(backend.api).absolute())
        backends.append(backend.model_dump(mode="json", exclude_unset=True) | {"api": api})
    served = {"config": config.file and str(config.file.absolute()), "backends": backends}
    served |= {key: str(getattr(config, key)) for key in _PORTS}
    write_durably(config.data_dir / FILE_NAME, msgspec.json.format(msgspec.json.encode(served)))


def as_served(file: Path | None, data_dir: Path | None) -> Config:
    """The settings of the installation that a config, a data folder or both stand for.

    The folder leads to its server's config, and that server's flags fill what a config leaves out.
    """
    config = load_config(file, data_dir=data_dir)
    if not _is_noted(config):
        return config
    note = config.data_dir / FILE_NAME
    served = yamlfile.load(note, _Served)
    if file is None:
        try:
            config = load_config(served.config, data_dir=config.data_dir)
        except UserError as error:
            raise ConfigLost(f"{error}, or give --config ({note} names that file)") from None
    unsaid = {key: getattr(served, key) for key in _PORTS if key not in config.model_fields_set}
    config = load_config(config.file, data_dir=config.data_dir, **unsaid)
    if file is None or not _names_backends(config):
        return config.model_copy(update={"backends": served.backends})
    return config


def require_backends(config: Config) -> None:
    """The built-in store is never a guess: it would pass for a backend with nothing in it."""
    if not (_is_noted(config) or _names_backends(config) or config.store != Config().store):
        raise UserError(
            f"{config.data_dir}: no server has run on this data, so its backends are unknown;"
            " give the server's --data-dir, or a --config that names them"
        )


def adopt(config: Config) -> None:
    """For a command that names a backend itself: what it holds must be released to the same."""
    if not _is_noted(config):
        record(config)
    served = yamlfile.load(config.data_dir / FILE_NAME, _Served).backends
    if [(b.name, b.url) for b in served] != [(b.name, b.url) for b in config.backends]:
        raise UserError(f"{config.data_dir}: this data is another backend's; give a new --data-dir")


def _is_noted(config: Config) -> bool:
    # `Path.exists` raises where the folder is another user's.
    return os.access(config.data_dir / FILE_NAME, os.F_OK)


def _names_backends(config: Config) -> bool:
    return config.backends != Config().backends

"""A server notes its config file and backends in the data folder, for commands given only that."""

from pathlib import Path
from typing import Any

import msgspec

from memsieve.proxy.config import Config, load_config
from memsieve.proxy.db.files import write_durably
from memsieve.proxy.gateway.settings import BackendSettings
from memsieve.proxy.profiles.profile import shipped
from memsieve.rules import yamlfile
from memsieve.rules.errors import UserError
from memsieve.rules.yamlfile import Strict

FILE_NAME = "served.json"


class _Served(Strict):
    config: Path | None
    backends: tuple[BackendSettings, ...]


def record(config: Config) -> None:
    """A backend's settings hold no secret: only the names of the variables that do."""
    backends: list[dict[str, Any]] = []
    for backend in config.backends:
        api = backend.api if backend.api in shipped() else str(Path(backend.api).absolute())
        backends.append(backend.model_dump(mode="json", exclude_unset=True) | {"api": api})
    served = {"config": config.file and str(config.file.absolute()), "backends": backends}
    write_durably(config.data_dir / FILE_NAME, msgspec.json.format(msgspec.json.encode(served)))


def as_served(file: Path | None, data_dir: Path | None, *, backends: bool = True) -> Config:
    """The settings that reach this data's backends. It never guesses the built-in store."""
    config, defaults = load_config(file, data_dir=data_dir), Config()
    if config.backends != defaults.backends:
        return config
    note = config.data_dir / FILE_NAME
    if not note.is_file():
        if not backends or config.store != defaults.store:
            return config
        raise UserError(
            f"{config.data_dir}: no server has run on this data, so its backends are unknown;"
            " give the server's --data-dir, or a --config that names them"
        )
    served = yamlfile.load(note, _Served)
    if file is None and served.config:
        if not served.config.is_file():
            raise UserError(f"{note}: the server's config {served.config} is gone; give --config")
        config = load_config(served.config, data_dir=config.data_dir)
    return config.model_copy(update={"backends": served.backends})


def adopt(config: Config) -> None:
    """For a command that names a backend itself: what it holds must be released to the same."""
    if not (config.data_dir / FILE_NAME).is_file():
        record(config)
    served = as_served(None, config.data_dir).backends
    if [(b.name, b.url) for b in served] != [(b.name, b.url) for b in config.backends]:
        raise UserError(f"{config.data_dir}: this data is another backend's; give a new --data-dir")

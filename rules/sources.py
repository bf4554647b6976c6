"""Finds and reads a policy's files: packs by name, users' files by path, and what they extend."""

from collections.abc import Sequence
from importlib.resources import files
from os.path import (
    isdir,
    isfile,
)  # Unlike those of Path, they raise nothing for an impossible name.
from pathlib import Path
from typing import NamedTuple

from memsieve.rules import yamlfile
from memsieve.rules.errors import ConfigError, remedy
from memsieve.rules.language import PolicyFile

PACKS = ("default", "strict")
_LONGEST_CHAIN = 32


class SourceFile(NamedTuple):
    document: yamlfile.Document
    content: PolicyFile
    path: Path | None
    """None for a shipped pack."""


def read_sources(sources: Sequence[str | Path]) -> list[SourceFile]:
    """Each file once, after the files that it extends."""
    loaded: dict[str, SourceFile] = {}
    for source in sources:
        if problem := _missing(source, Path()):
            raise ConfigError(problem)
        _visit(source, Path(), loaded, ())
    return list(loaded.values())


def _visit(
    source: str | Path, folder: Path, loaded: dict[str, SourceFile], chain: tuple[str, ...]
) -> None:
    identity = _identity(source, folder)
    if identity in loaded:
        return
    # Links are not resolved: a Kubernetes ConfigMap is updated by pointing one elsewhere.
    path = None if source in PACKS else folder / source
    document = yamlfile.read(path or files(__package__) / "packs" / f"{source}.yaml")
    if document.root.value is None:
        # An editor or a deployment that is halfway through writing the file leaves it so.
        raise document.error((), "the file is empty; write rules, or extends: default")
    content = document.validate(PolicyFile)
    folder = path.parent if path else folder
    chain += (identity,)
    for index, base in enumerate(content.extends):
        problem = _missing(base, folder)
        if not problem and _identity(base, folder) in chain:
            problem = f"{base} leads back to this file; remove it"
        if len(chain) > _LONGEST_CHAIN:
            problem = f"a chain of more than {_LONGEST_CHAIN} files; list them side by side"
        if problem:
            raise document.error(("extends", index), f"extends: {problem}")
        _visit(base, folder, loaded, chain)
    loaded[identity] = SourceFile(document, content, path and path.absolute())


def _identity(source: str | Path, folder: Path) -> str:
    return str(source if source in PACKS else (folder / source).resolve())


def _missing(source: str | Path, folder: Path) -> str | None:
    path = folder / source
    if source in PACKS or isfile(path):  # noqa: PTH113
        return None
    if isdir(path):  # noqa: PTH112
        return f"{path}: a folder; name the policy files in it"
    if path.suffix or Path(source).name != str(source):
        return f"{path}: no such file; check the path"
    return f'no pack or file is called "{source}"; {remedy(str(source), PACKS)}'

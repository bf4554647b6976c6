"""Reads the lists of labels that ship beside a detector."""

from importlib import resources

import yaml

from memsieve.detectors.text import fold


def read_wordlists(package: str) -> dict[str, list[str]]:
    """Each list in the package's `labels.yaml`, folded, with all its languages together."""
    source = resources.files(package).joinpath("labels.yaml").read_bytes()
    lists: dict[str, dict[str, str]] = yaml.load(source, yaml.CBaseLoader)
    return {
        name: [entry.strip() for entry in fold(",".join(languages.values())).split(",")]
        for name, languages in lists.items()
    }

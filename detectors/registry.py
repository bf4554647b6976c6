"""Detectors by name. Each is imported only when a policy asks for it."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memsieve.detectors.base import Detector

ENTRY_POINT_GROUP = "memsieve.detectors"

BUILT_IN = {
    "injection": "memsieve.detectors.injection:InjectionDetector",
    "ner": "memsieve.detectors.pii.ner:NerDetector",
    "pii": "memsieve.detectors.pii:PiiDetector",
    "privilege": "memsieve.detectors.privilege:PrivilegeDetector",
    "secrets": "memsieve.detectors.secrets:SecretsDetector",
    "volatile": "memsieve.detectors.volatile:VolatileDetector",
}


class DetectorError(ValueError):
    """A detector is unknown, is not installed, or refuses its options."""


def names() -> list[str]:
    return sorted(BUILT_IN.keys() | _plug_ins().keys())


def create(name: str, options: Mapping[str, object] | None = None) -> Detector:
    """Call the detector's factory, with `options` as its keyword arguments."""
    # Built-in names come first, so that installing a package cannot replace one of them.
    target = BUILT_IN.get(name) or _plug_ins().get(name)
    if target is None:
        raise DetectorError(f'unknown detector "{name}"; use one of {", ".join(names())}')
    try:
        factory: Callable[..., Detector] = resolve_name(target)
        detector = factory(**(options or {}))
    except (ImportError, AttributeError, OSError, TypeError, ValueError) as error:
        raise DetectorError(f'detector "{name}" cannot start: {error}') from error
    if detector.name != name:
        raise DetectorError(f'detector "{name}" calls itself "{detector.name}"; use one name')
    return detector


@cache
def _plug_ins() -> dict[str, str]:
    return {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}

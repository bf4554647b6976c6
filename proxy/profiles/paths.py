"""Paths into a message, and templates made of them.

Paths are the part of JSONPath that names places (`body.results[*].id`, `namespace[1]`,
`chunks.*`). They are followed for every item of every message, where a full RFC 9535 engine
would cost more than the screening does.
"""

import re
from collections.abc import Mapping
from itertools import repeat
from typing import Any

WILDCARDS = frozenset({"[*]", "*"})
"""Each element of an array, and each member of an object."""

Place = tuple[Any, Any]
"""A container and a key or index in it: enough to read, replace or remove a value."""

_NAME = r"[^.\[\]{}\s]+"
_PATH = re.compile(rf"(?:{_NAME}|\[(?:\d+|\*)\])(?:\.{_NAME}|\[(?:\d+|\*)\])*")
_STEP = re.compile(rf"\[(\d+)\]|(\[\*\]|{_NAME})")
_HOLE = re.compile(r"\{([^{}]*)\}")


class Path:
    __slots__ = ("name", "steps", "text")

    def __init__(self, text: str) -> None:
        if text != "." and not _PATH.fullmatch(text):
            raise ValueError(f'"{text}" is not a path; write one like body.results[*].id')
        self.text = text
        self.steps: tuple[str | int, ...] = tuple(
            int(index) if index else name for index, name in _STEP.findall(text)
        )
        names = [step for step in self.steps if isinstance(step, str) and step not in WILDCARDS]
        self.name = names[-1] if names else ""

    def get(self, root: Any) -> Any:
        """The one value at a path without wildcards, or None. The path `.` is `root` itself."""
        for step in self.steps:
            if type(root) is dict:
                root = root.get(step)
            elif type(root) is list and type(step) is int and step < len(root):
                root = root[step]
            else:
                return None
        return root

    def places(self, root: Any) -> list[Place]:
        found: list[Place] = [([root], 0)]
        for step in self.steps:
            inner: list[Place] = []
            for container, key in found:
                value = container[key]
                if type(value) is dict and step != "*":
                    if step in value:
                        inner.append((value, step))
                else:
                    inner += zip(repeat(value), _keys(value, step))
            found = inner
        return found


def _keys(value: Any, step: str | int) -> Any:
    if type(value) is dict:
        return value
    if type(value) is list:
        if step == "[*]":
            return range(len(value))
        return (step,) if type(step) is int and step < len(value) else ()
    return ()


class Template:
    """Text with `{path}` holes, such as `{subject_type}:{subject_id}`."""

    __slots__ = ("_first", "holes", "tail", "text")

    def __init__(self, text: str) -> None:
        *parts, self.tail = _HOLE.split(text)
        self.text = text
        self.holes = tuple(zip(parts[::2], map(Path, parts[1::2]), strict=True))
        self._first = next(iter(self.holes[0][1].steps), None) if self.holes else None

    def render(self, root: Any, *, ambiguous: str | None = None) -> str | None:
        """None if a hole is empty. A list of labels is joined with dots, as namespaces are.

        Given `ambiguous`, that is the answer whenever a hole holds more than one value.
        """
        if type(root) is dict and root.get(self._first) is None and self._first:
            return None  # the usual case, for what is optional
        text = ""
        for lead, path in self.holes:
            value = path.get(root)
            if value is None or value == "":
                return None
            if type(value) is not str:
                if ambiguous is not None and type(value) is not int:
                    return ambiguous
                value = ".".join(map(str, value)) if type(value) is list else str(value)
            text += lead + value
        return text + self.tail

    def render_each(self, root: Any, ambiguous: str) -> list[str]:
        """One text, or none; or one for each value where the only hole is like `{ids[*]}`."""
        if len(self.holes) != 1 or "[*]" not in self.holes[0][1].steps:
            text = self.render(root, ambiguous=ambiguous)
            return [text] if text else []
        ((lead, path),) = self.holes
        values = (container[key] for container, key in path.places(root))
        return [
            f"{lead}{value}{self.tail}" if type(value) in (str, int) and value != "" else ambiguous
            for value in values
            if value is not None
        ]


def fill(shape: Any, values: Mapping[str, Any]) -> Any:
    """A copy of a JSON value with its `{name}` holes filled. A lone hole keeps its value's type."""
    if isinstance(shape, dict):
        return {key: fill(value, values) for key, value in shape.items()}
    if isinstance(shape, list):
        return [fill(value, values) for value in shape]
    if not isinstance(shape, str):
        return shape
    if lone := _HOLE.fullmatch(shape):
        return Path(lone[1]).get(values)
    return _HOLE.sub(lambda hole: Template(hole[0]).render(values) or "", shape)

"""Reads a YAML file into a pydantic model, and says on which line anything is wrong.

Scalars follow YAML 1.2, so `on`, `NO`, `12:30`, `007` and dates stay text. Values are built from
the parser's events because PyYAML's own loaders keep the last of two equal keys, forget line
numbers, and recurse without limit.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from memsieve.rules.errors import ConfigError, remedy

MAX_BYTES = 10_000_000
MAX_DEPTH = 32
MAX_VALUES = 500_000
"""Counted with aliases expanded, which is what stops an alias bomb."""

Location = Sequence[str | int]
"""The keys and indexes that lead to a value."""

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,30})")
_FLOAT = re.compile(r"[-+]?[0-9]*\.[0-9]+([eE][-+]?[0-9]+)?")
_CURLY_QUOTED = re.compile("[“‘][^“‘]*[”’]")
_EXPECTED = {
    "string_type": "must be text; put it in quotes",
    "list_type": "must be a list; write [a, b]",
    "tuple_type": "must be a list; write [a, b]",
    "dict_type": "must be a mapping; write key: value",
    "model_type": "must be a mapping; write key: value",
    "too_short": "is empty; fill it in or remove it",
    "string_too_short": "is empty; fill it in or remove it",
}


class Strict(BaseModel):
    """The base of every model that is read from a user's file."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _name_the_known_keys(cls, data: Any) -> Any:
        if isinstance(data, dict) and cls.model_config["extra"] == "forbid":
            fields = cls.__pydantic_fields__
            for key in data:
                if key not in fields and all(key != field.alias for field in fields.values()):
                    known = [field.alias or name for name, field in fields.items()]
                    context = {"key": key, "remedy": remedy(str(key), known)}
                    raise PydanticCustomError(
                        "unknown_key", 'unknown key "{key}"; {remedy}', context
                    )
        return data


def as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) or value is None else [value]


T = TypeVar("T")  # A `type` alias would get a definition of its own in the JSON Schema.
OneOrMore = Annotated[list[T], BeforeValidator(as_list)]
"""A list, which may be written without brackets when it has one value."""


class _Node(NamedTuple):
    value: Any
    line: int
    children: Mapping[str | int, _Node]
    size: int = 1
    height: int = 0


@dataclass(frozen=True, slots=True)
class Document:
    """A parsed file that remembers the line of each value."""

    name: str
    root: _Node

    def validate[M: BaseModel](self, model: type[M]) -> M:
        try:
            return model.model_validate({} if self.root.value is None else self.root.value)
        except ValidationError as error:
            raise self._explain(error.errors()[0]) from None

    def error(self, location: Location, message: str) -> ConfigError:
        """An error about the value at `location`, led by the id of the entry that holds it."""
        node, owner = self.root, ""
        for section, step in self._steps(location):
            node = node.children[step]
            if isinstance(node.value, dict) and isinstance(node.value.get("id"), str):
                owner = f"{re.sub('ies$', 'y', section).removesuffix('s')} {node.value['id']}: "
        line = f":{node.line}" if node.line else ""
        return ConfigError(f"{self.name}{line}: {owner}{message}")

    def _steps(self, location: Location) -> Iterator[tuple[str, str | int]]:
        """The steps that exist in the file, each with the last key so far.

        Pydantic's locations also hold the names of union members, and keys that are missing.
        """
        node, key = self.root, ""
        for step in location:
            if step in node.children:
                node = node.children[step]
                key = step if isinstance(step, str) else key
                yield key, step

    def _explain(self, error: ErrorDetails) -> ConfigError:
        location, kind, context = error["loc"], error["type"], error.get("ctx", {})
        key = next((key for key, _ in reversed(list(self._steps(location)))), "the file")
        if kind == "unknown_key":
            return self.error((*location, context["key"]), error["msg"])
        if kind == "missing":
            message = f'"{location[-1]}" is missing; add it'
        elif error["input"] is None:
            message = f"{key} has no value; fill it in or remove it"
        elif kind in ("enum", "literal_error"):
            wrong, choices = str(error["input"])[:60], re.findall("'(.*?)'", context["expected"])
            message = f'unknown {key} "{wrong}"; {remedy(wrong, choices or [context["expected"]])}'
        elif kind == "too_short" and context["min_length"] > 1:
            message = f"{key} needs at least {context['min_length']} entries; add more"
        elif kind == "value_error":
            message = f"{key}: {context['error']}" if location else str(context["error"])
        else:
            # The value is not quoted: in a config it may be a credential.
            message = f"{key} {_EXPECTED.get(kind) or re.sub('^(Input|Value) ', '', error['msg'])}"
        return self.error(location, message)


def load[M: BaseModel](source: Path | Traversable, model: type[M]) -> M:
    return read(source).validate(model)


def validate[M: BaseModel](data: Mapping[str, object], model: type[M], name: str) -> M:
    """`load` for values that come from no file, such as command-line flags."""
    return Document(name, _unplaced(dict(data))).validate(model)


def _unplaced(value: object) -> _Node:
    pairs: Iterable[tuple[Any, object]] = ()
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
    return _Node(value, 0, {key: _unplaced(child) for key, child in pairs})


def read(source: Path | Traversable) -> Document:
    try:
        with source.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"{source}: {error.strerror}; check the path") from None
    if len(content) > MAX_BYTES:
        raise ConfigError(f"{source}: larger than {MAX_BYTES // 10**6} MB; split it")
    return parse(content, str(source))


def parse(content: bytes, name: str) -> Document:
    try:
        return Document(name, _Builder(content, name).document())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ConfigError(
            f"{name}:{line}: not valid YAML: {error.problem}; use plain spaces and colons, not "
            "tabs, no-break or full-width ones, and single quotes around text with : # * or \\"
        ) from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise ConfigError(f"{name}:{line}: {error.reason}; save it as UTF-8 text") from None


class _Builder:
    def __init__(self, content: bytes, name: str) -> None:
        self._events: Iterator[Any] = yaml.parse(content, yaml.CSafeLoader)
        self._name = name
        self._anchors: dict[str, _Node] = {}

    def document(self) -> _Node:
        root = _Node(None, 1, {})
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), 0)
                if root.value is None:
                    root = node
                elif node.value is not None:
                    raise self._error(event, "a second document; remove the --- and merge the two")
        return root

    def _error(self, event: Any, message: str) -> ConfigError:
        return ConfigError(f"{self._name}:{_line(event)}: {message}")

    def _node(self, event: Any, depth: int) -> _Node:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(event, f"unknown alias *{event.anchor}; put a glob in quotes")
            node = self._anchors[event.anchor]
            self._check_depth(event, depth + node.height)
            return node
        if event.tag:
            raise self._error(event, f"unexpected tag {event.tag}; put the text in quotes")
        self._check_depth(event, depth)
        line = _line(event)
        if isinstance(event, yaml.ScalarEvent):
            if not event.style and _CURLY_QUOTED.fullmatch(event.value):
                raise self._error(event, "curly quotes would be part of the text; use ' or \"")
            node = _Node(event.value if event.style else _scalar(event.value), line, {})
        else:
            value: Any
            if isinstance(event, yaml.SequenceStartEvent):
                children = self._sequence(depth + 1, bool(event.flow_style))
                value = [child.value for child in children.values()]
            else:
                children = self._mapping(depth + 1)
                value = {key: child.value for key, child in children.items()}
            size = 1 + sum(child.size for child in children.values())
            if size > MAX_VALUES:
                raise self._error(event, f"more than {MAX_VALUES:,} values; split the file")
            height = 1 + max((child.height for child in children.values()), default=0)
            node = _Node(value, line, children, size, height)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _check_depth(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._error(event, f"nested more than {MAX_DEPTH} deep; check the brackets")

    def _sequence(self, depth: int, bracketed: bool) -> dict[str | int, _Node]:
        children: dict[str | int, _Node] = {}
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            # A Chinese keyboard's commas part nothing, so [甲，乙] would be one keyword.
            bare = isinstance(event, yaml.ScalarEvent) and not event.style
            if bracketed and bare and re.search("[，、]", event.value):
                raise self._error(
                    event, "，and 、do not part a list; use , or put the text in quotes"
                )
            children[len(children)] = self._node(event, depth)
        return children

    def _mapping(self, depth: int) -> dict[str | int, _Node]:
        children: dict[str | int, _Node] = {}
        merged: dict[str | int, _Node] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error(event, "a key must be plain text; put it in quotes")
            key, node = event.value, self._node(next(self._events), depth)
            if key in children:
                first = children[key].line
                raise self._error(event, f'"{key}" is already set on line {first}; keep one')
            children[key] = node._replace(line=_line(event))
            if key == "<<":
                if not isinstance(node.value, dict):
                    raise self._error(event, "<< merges one mapping; write <<: *name")
                merged = dict(node.children)
        children.pop("<<", None)
        return merged | children


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _scalar(text: str) -> object:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else text

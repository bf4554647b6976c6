"""The texts in a profile that are more than texts: paths, templates, shapes and routes."""

import re
from typing import Annotated

from pydantic import AfterValidator, GetPydanticSchema, JsonValue
from pydantic_core import core_schema

from memsieve.proxy.profiles.paths import Path, Template, fill

_FROM_TEXT = GetPydanticSchema(
    lambda kind, _: core_schema.no_info_after_validator_function(kind, core_schema.str_schema())
)
APath = Annotated[Path, _FROM_TEXT]
ATemplate = Annotated[Template, _FROM_TEXT]


def _holes_are_paths(shape: JsonValue) -> JsonValue:
    fill(shape, {})
    return shape


Shape = Annotated[JsonValue, AfterValidator(_holes_are_paths)]
"""JSON whose strings may have holes."""


def _method_and_path(text: str) -> str:
    if not re.fullmatch(r"[A-Z]+ /\S*", text):
        raise ValueError(f'"{text}" is not a route; write one like "GET /memories/{{id}}"')
    names = re.findall(r"\{(\w+)\*?\}", text)
    if not all(map(str.isidentifier, names)):
        raise ValueError(f'"{text}" has a segment that is badly named; start it with a letter')
    if len(set(names)) < len(names):
        raise ValueError(f'"{text}" uses a name twice; give each segment its own')
    return text


RouteName = Annotated[str, AfterValidator(_method_and_path)]

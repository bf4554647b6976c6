"""The shape of a policy file. Sibling keys must all hold; a list offers alternatives.

The docstrings of these models and their fields are what editors show, through the JSON Schema.
"""

# Pydantic copies mutable defaults; ruff cannot see that these classes are its models.

import re
from enum import StrEnum
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import CoreSchema

from memsieve.rules.operation import Channel, Kind, Signal
from memsieve.rules.verdict import Action
from memsieve.rules.yamlfile import OneOrMore, Strict, as_list


def _for_each_channel(value: object) -> object:
    if isinstance(value, dict):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError("use a number from 0 to 1, or one for each channel: {tool: 0.3}")
    return dict.fromkeys(Channel, value)


def _spelt(pattern: str, advice: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(advice)
        return value

    return AfterValidator(check)


def _as_example(value: object) -> object:
    return value if isinstance(value, dict) else {"text": value}


T = TypeVar("T")
Word = Annotated[str, Field(min_length=1)]
Several = Annotated[OneOrMore[T], Field(min_length=1)]
Score = Annotated[float, Field(ge=0, le=1)]
Threshold = Annotated[
    dict[Channel, Score],
    BeforeValidator(_for_each_channel, json_schema_input_type=Score | dict[Channel, Score]),
]
LIST_NAME = r"[^\W\d][\w-]*"
ListName = Annotated[str, _spelt(LIST_NAME, "use letters, digits and _, starting with a letter")]
RuleId = Annotated[str, _spelt(r"\w[\w.-]{0,99}", "use up to 100 letters, digits and . _ -")]
Label = Annotated[str, _spelt(r"\w{1,40}", "use up to 40 letters, digits and _, such as STAFF_ID")]


class Mode(StrEnum):
    ENFORCE = "enforce"
    OBSERVE = "observe"
    OFF = "off"


class _Part(Strict):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Condition(_Part):
    """Where a rule applies. Names are globs: * stands for any text and ? for one character."""

    operation: Several[Kind] = []
    channel: Several[Channel] = []
    principal: Several[Word] = []
    agent: Several[Word] = []
    """Another name for principal."""
    subject: Several[Word] = []
    partition: Several[Word] = []
    namespace: Several[Word] = []
    """Another name for partition."""
    key: Several[Word] = []
    field: Several[Word] = []
    """The JSON key or query parameter that holds the text."""
    route: Several[Word] = []

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.model_fields_set - {"reason"}:
            raise ValueError("names no condition; add one, such as principal or partition")
        for name, other in ("principal", "agent"), ("partition", "namespace"):
            if {name, other} <= self.model_fields_set:
                raise ValueError(f"{other} is another name for {name}; keep one")
        return self


class Exemption(Condition):
    """Where a rule does not apply, and why."""

    reason: Word


class Test(_Part):
    """What a rule looks for."""

    detector: Word | None = None
    types: Several[Word] = []
    """The detector's finding types, as globs. All of them if left out."""
    threshold: Threshold = {}
    """The lowest score that counts, for all channels or for each. 0.5 if left out."""
    pattern: Several[Word] = []
    """RE2 regular expressions. A group (?P<value>...) narrows the span to itself."""
    keywords: Several[Word] = []
    """Words or phrases, in any case."""
    sequence: Annotated[list[Several[Word]], Field(min_length=2)] = []
    """Keywords that follow each other. Each step is one keyword or a list of them."""
    within_words: Annotated[int, Field(ge=0)] = 5
    """The most words between two steps of the sequence."""
    signal: Several[Signal] = []

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        needs = {"types": "detector", "threshold": "detector", "within_words": "sequence"}
        for option, owner in needs.items():
            if option in self.model_fields_set and not getattr(self, owner):
                raise ValueError(f"{option} applies only to a {owner}; add one or remove {option}")
        if not (self.detector or self.pattern or self.keywords or self.sequence or self.signal):
            raise ValueError("is empty; add a detector, pattern, keywords, sequence or signal")
        return self


class Redaction(_Part):
    """What replaces a redacted span."""

    operator: Literal["label", "mask", "pseudonym"] = "label"
    """[EMAIL], ********, or [EMAIL:1a2b3c4d]."""
    label: Label | None = None
    """The finding's type, or REDACTED for a pattern or keyword, if left out."""
    keep_last: Annotated[int, Field(ge=0)] = 0
    """How many characters a mask leaves readable; never more than half."""

    @model_validator(mode="after")
    def _fits_operator(self) -> Self:
        if self.keep_last and self.operator != "mask":
            raise ValueError("keep_last applies only to a mask; add operator: mask")
        if self.label and self.operator == "mask":
            raise ValueError("a mask has no label; remove one of the two")
        return self


class Example(_Part):
    """A text and its context. What is left out is taken from the rule's first `when`."""

    text: str = ""
    operation: Kind | None = None
    channel: Channel | None = None
    principal: str | None = None
    subject: str | None = None
    partition: str | None = None
    key: str | None = None
    field: str | None = None
    route: str | None = None
    signal: Signal | None = None
    redacted: str | None = None
    """The exact text after this rule's redaction."""


_Example = Annotated[Example, BeforeValidator(_as_example, json_schema_input_type=str | Example)]


class Examples(_Part):
    """Run whenever the policy loads."""

    catches: Several[_Example] = []
    passes: Several[_Example] = []


class RuleEntry(_Part):
    id: RuleId
    description: str = ""
    severity: Literal["info", "low", "medium", "high", "critical"] = "medium"
    when: Several[Condition] = []
    match: Several[Test] = []
    unless: Several[Exemption] = []
    action: Action
    redact: Redaction | None = None
    mode: Mode = Mode.ENFORCE
    examples: Examples | None = None


class Override(_Part):
    """A change to rules of a pack or of another file."""

    rule: Several[Word]
    """Rule ids, as globs."""
    reason: Word
    action: Action | None = None
    mode: Mode | None = None
    threshold: Threshold = {}
    redact: Redaction | None = None
    unless: Several[Exemption] = []
    """Added to the rule's own."""
    examples: Examples | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not (self.action or self.mode or self.threshold or self.redact or self.unless):
            raise ValueError("changes nothing; add action, mode, threshold, redact or unless")
        return self


class Allowlist(_Part):
    """Values that some rules let through. The whole of what the rule matched must fit."""

    rule: Several[Word]
    """Rule ids, as globs."""
    values: Several[Word]
    """Globs, in any case."""
    reason: Word


class PolicyFile(_Part):
    """A memsieve policy."""

    extends: OneOrMore[Word] = ["default"]
    """Packs and files to load first. [] starts from no rules at all."""
    mode: Literal["enforce", "observe"] | None = None
    """observe stops every rule from acting, those of the packs too."""
    lists: dict[ListName, Several[Word]] = {}
    """Named lists. Write $name wherever keywords, patterns or globs go."""
    detectors: dict[str, dict[str, Any]] = {}
    """Options, by detector."""
    rules: list[RuleEntry] = []
    overrides: list[Override] = []
    allowlists: list[Allowlist] = []


class _Schema(GenerateJsonSchema):
    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().function_before_schema(schema)
        if schema["function"]["function"] is as_list:
            return {"anyOf": [described["items"], described]}
        return described

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        # An empty default stands for "left out", and would not be valid if an editor wrote it.
        described = super().default_schema(schema)
        return described if described.get("default") else self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: CoreSchema | Any) -> bool:
        return False


def json_schema() -> dict[str, Any]:
    schema = PolicyFile.model_json_schema(schema_generator=_Schema)
    return {"$schema": _Schema.schema_dialect, **schema}

"""A loaded policy: immutable, and safe to share between threads."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from memsieve.detectors.base import Finding
from memsieve.rules.compiler import Compiler
from memsieve.rules.engine import Engine
from memsieve.rules.errors import ConfigError
from memsieve.rules.examples import Case
from memsieve.rules.language import Mode
from memsieve.rules.matching.detector import NAME as MATCHERS
from memsieve.rules.matching.detector import build_scanner
from memsieve.rules.operation import Operation
from memsieve.rules.redaction import Redactor
from memsieve.rules.rule import Rule
from memsieve.rules.sources import SourceFile, read_sources
from memsieve.rules.verdict import Verdict


class Policy:
    rules: Mapping[str, Rule]
    """By id, with overrides applied. Those that are off are here too."""
    digest: str
    """Of what the files say. Comments, layout and paths do not change it."""
    detector_versions: Mapping[str, str]
    files: tuple[Path, ...]
    """The user's files, with those that they extend."""
    examples: Sequence[Case]

    def __init__(self, files: Sequence[SourceFile], pseudonym_key: bytes | None = None) -> None:
        """Compile without running any example. `load` is the usual way in."""
        compiled = Compiler(files)
        modes = [file.content.mode for file in files if file.content.mode]
        observing = modes[-1:] == ["observe"]
        self.rules = {
            id: replace(rule, mode=Mode.OBSERVE) if observing and rule.mode != Mode.OFF else rule
            for id, rule in compiled.rules.items()
        }
        live = [rule for rule in self.rules.values() if rule.mode is not Mode.OFF]
        sources = [source for rule in live for clause in rule.clauses for source in clause.sources]
        names = {source.detector for source in sources}
        keys = {key for source in sources if source.kind for key in source.types}
        detectors = [detector for name, detector in compiled.detectors.items() if name in names]
        matchers = {key: matcher for key, matcher in compiled.matchers.items() if key in keys}
        self._scanner = build_scanner(detectors, matchers)
        redactor = Redactor(live, pseudonym_key or secrets.token_bytes(32))
        self._engine = Engine(live, self._scanner, redactor)

        self.examples = [c for c in compiled.cases if self.rules[c.rule.id].mode is not Mode.OFF]
        self.detector_versions = {detector.name: detector.version for detector in detectors}
        self.files = tuple(file.path for file in files if file.path)
        said = "\n".join(
            file.content.model_dump_json(exclude={"extends"}, exclude_defaults=True)
            for file in files
        )
        self.digest = hashlib.sha256(said.encode()).hexdigest()

    @classmethod
    def load(
        cls, sources: Sequence[str | Path] = ("default",), *, pseudonym_key: bytes | None = None
    ) -> Policy:
        """Load packs by name and files by path, or raise ConfigError.

        Without a key, pseudonyms hold only for the life of this object. The packs' own examples
        are left to `rules test`: running them would load every detector in full at each start.
        """
        policy = cls(read_sources(sources), pseudonym_key)
        for example in policy.examples:
            if example.file.path and (failure := policy.check(example)):
                raise failure
        return policy

    def decide(self, operation: Operation) -> Verdict:
        """Raises DetectorFailure where a text could not be screened."""
        return self._engine.decide(operation)

    def check(self, example: Case) -> ConfigError | None:
        """What is wrong with one of `examples`, if anything."""
        return example.failure(self._scanner)

    def findings(self, text: str, name: str = "") -> list[Finding]:
        """What the detectors report, whether or not a rule acts on it."""
        return [found for found in self._scanner.scan(text, name) if found.detector != MATCHERS]

    def warm(self) -> None:
        """Load now what the detectors would load on first use."""
        self._scanner.warm()

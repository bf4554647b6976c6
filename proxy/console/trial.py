"""Tries a text against the running policy, or against it with a draft on top.

A draft is compiled in a process of its own, which can be stopped: compiling holds the
interpreter's lock, for as long as the draft's patterns demand, and the server has agents to serve.
"""

import asyncio
import sys
from collections.abc import Sequence
from typing import Annotated

import msgspec
import yaml
from msgspec import Struct
from pydantic import Field

from memsieve.detectors.base import Finding
from memsieve.detectors.scanner import DetectorFailure
from memsieve.rules import yamlfile
from memsieve.rules.errors import ConfigError, UserError, remedy
from memsieve.rules.firewall import Firewall, Screening
from memsieve.rules.language import PolicyFile
from memsieve.rules.operation import Channel, Kind
from memsieve.rules.policy import Policy
from memsieve.rules.sources import SourceFile, read_sources

SECONDS = 30
_TUNING = """\
overrides:
  - rule: {id}
    reason: Trying it out.
    action: {action}
    mode: {mode}
"""


class Sample(yamlfile.Strict):
    text: Annotated[str, Field(max_length=100_000)] = ""
    channel: Channel = Channel.USER
    operation: Kind = Kind.WRITE
    principal: str = "local"
    subject: str | None = None
    partition: str | None = None


class Result(Struct):
    screening: Screening
    unused: list[Finding]
    """What detectors saw and no rule acted on."""
    failures: list[str] = []
    """The draft's own examples that it does not meet."""


def try_policy(policy: Policy, sample: Sample) -> Result:
    screening = Firewall(policy).screen(**dict(sample))
    used = {(match.detector, match.type, match.start, match.end) for match in screening.findings}
    return Result(screening, [f for f in policy.findings(sample.text) if f[:4] not in used])


async def try_draft(sources: Sequence[str], draft: str, sample: Sample) -> Result:
    # -P: a folder named like a module, where the server was started, must not be imported.
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        async with asyncio.timeout(SECONDS):
            answer, _ = await process.communicate(
                msgspec.json.encode([sources, draft, dict(sample)])
            )
    except TimeoutError:
        raise UserError(f"the draft took over {SECONDS} s to compile; simplify it") from None
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        raise UserError("the draft could not be tried; run `memsieve rules check` on it")
    result: Result | str = msgspec.json.decode(answer, type=Result | str)
    if isinstance(result, str):
        raise UserError(result)
    return result


def starting_draft(policy: Policy, sources: Sequence[str], id: str) -> str:
    """A pack's rule is tuned by an override. A user's own is copied, to be edited at will."""
    if (rule := policy.rules.get(id)) is None:
        raise UserError(f'no rule has the id "{id}"; {remedy(id, policy.rules)}')
    for file in read_sources(sources):
        for entry in file.document.root.value.get("rules", []) if file.path else ():
            if entry["id"] == id:
                off = {"rule": id, "reason": "The copy takes its place.", "mode": "off"}
                draft = {"rules": [entry | {"id": f"{id}-draft"}], "overrides": [off]}
                return yaml.safe_dump(draft, sort_keys=False, allow_unicode=True)
    return _TUNING.format(id=id, action=rule.action, mode=rule.mode)


def _with_draft(sources: Sequence[str], draft: str, sample: Sample) -> Result:
    files = read_sources(sources)
    document = yamlfile.parse(draft.encode(), "draft")
    file = SourceFile(document, document.validate(PolicyFile), None)
    _require_harmless(file, files)
    policy = Policy([*files, file])
    result = try_policy(policy, sample)
    own = (policy.check(example) for example in policy.examples if example.file is file)
    result.failures = [str(failure) for failure in own if failure]
    return result


def _require_harmless(draft: SourceFile, running: Sequence[SourceFile]) -> None:
    """A draft must not make the server read a file or load a model."""
    for key in {"extends", "detectors"} & draft.content.model_fields_set:
        raise draft.document.error([key], f"a draft adds to the running policy; remove {key}")
    rules = [rule for file in running for rule in file.content.rules]
    known = {test.detector for rule in rules for test in rule.match if test.detector}
    for index, rule in enumerate(draft.content.rules):
        for test in rule.match:
            if test.detector and test.detector not in known:
                advice = remedy(test.detector, sorted(known))
                message = f'the running policy has no detector "{test.detector}"; {advice}'
                raise draft.document.error(["rules", index, "match"], message)


def _main() -> None:
    sources, draft, sample = msgspec.json.decode(sys.stdin.buffer.read())
    result: Result | str
    try:
        result = _with_draft(sources, draft, Sample(**sample))
    except (ConfigError, DetectorFailure) as error:
        result = str(error)
    sys.stdout.buffer.write(msgspec.json.encode(result))


if __name__ == "__main__":
    _main()

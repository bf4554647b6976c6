"""The same claim from enough distinct agents enters a shared scope without review.

A reviewer's veto outranks any number of them. It is kept as a claim of another kind.
"""

from memsieve.proxy.store.api import NewMemory
from memsieve.proxy.store.edit import IN_SCOPE, Edit
from memsieve.proxy.store.rows import DAY, Row, now
from memsieve.proxy.store.terms import plain

LIFETIME = 30 * DAY
_COLUMNS = "subject, claim, agent, recorded_at, seal"
_THIS_CLAIM = f"store_claims WHERE {IN_SCOPE} AND claim = ?"


def second(edit: Edit, asked: NewMemory, draft: Row, quorum: int) -> bool:
    """Record an agent's claim, and say whether it completes the quorum.

    The claim covers all that readers act on, so that the last agent cannot slip anything in.
    """
    # Nothing is recorded meanwhile, so a veto outlives every claim that it voids.
    if _agents(edit, _veto_of(edit, draft.content)):
        return False
    claim = edit.sealer.of(
        "claim",
        (
            plain(draft.content), draft.partition, draft.key, draft.metadata,
            asked.valid_from and draft.valid_from, draft.valid_to,
        ),
    )  # fmt: skip
    if len(_agents(edit, claim) | {draft.agent}) >= quorum:
        edit.c.execute(f"DELETE FROM {_THIS_CLAIM}", [*edit.scope, claim])
        return True
    _record(edit, claim, draft.agent)
    return False


def veto(edit: Edit, content: str, reviewer: str) -> None:
    """Void the claims to a text, and those to come, whatever key or metadata they carry."""
    _record(edit, _veto_of(edit, content), reviewer)


def _veto_of(edit: Edit, content: str) -> bytes:
    return edit.sealer.of("veto", plain(content))


def _agents(edit: Edit, claim: bytes) -> set[str]:
    found = edit.c.execute(f"SELECT {_COLUMNS} FROM {_THIS_CLAIM}", [*edit.scope, claim])
    agents = set()
    for sealed in found.fetchall():
        _, _, agent, recorded_at, _ = sealed
        if not edit.sealer.vouches("claimant", sealed):
            edit.heads.report("altered", edit.subject)
        elif recorded_at > now() - LIFETIME:
            agents.add(agent)
    return agents


def _record(edit: Edit, claim: bytes, agent: str) -> None:
    values = (edit.subject, claim, agent, now())
    edit.c.insert(
        f"store_claims (tenant, {_COLUMNS})",
        [(edit.scope[0], *values, edit.sealer.of("claimant", values))],
        "ON CONFLICT (tenant, subject, claim, agent)"
        " DO UPDATE SET recorded_at = excluded.recorded_at, seal = excluded.seal",
    )

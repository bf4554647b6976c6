"""Conversations as they happened, and the turns that a memory came from."""

from collections.abc import Sequence

import msgspec
import numpy as np

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.store import terms
from memsieve.proxy.store.api import ChannelName, Episode, Source, SourceBudget, Turn
from memsieve.proxy.store.edit import IN_SCOPE, Edit
from memsieve.proxy.store.reader import Reader
from memsieve.proxy.store.rows import Row, to_datetime
from memsieve.rules.operation import Channel

COLUMNS = "subject, id, channel, agent, recorded_at, turns, seal"
_ROLE_CHANNELS = {"assistant": Channel.AGENT, "tool": Channel.TOOL}


def differs(edit: Edit, episode_id: str, turns: list[Turn]) -> bool:
    """Whether another episode already has this id."""
    return _stored_turns(edit, episode_id) not in (None, msgspec.json.encode(turns).decode())


def add(edit: Edit, episode_id: str, turns: list[Turn], channel: ChannelName, agent: str) -> bool:
    """False if this very episode is already there."""
    if differs(edit, episode_id, turns):
        raise Refusal(409, "episode_exists", "episodes are immutable; give this one a new id")
    if _stored_turns(edit, episode_id):
        return False
    text = msgspec.json.encode(turns).decode()
    values = (edit.subject, episode_id, channel, agent, edit.now, text)
    sealed = (edit.scope[0], *values, edit.sealer.of("episode", values))
    edit.c.insert(f"store_episodes (tenant, {COLUMNS})", [sealed])
    return True


def get(reader: Reader, subject: str, episode_id: str) -> Episode | None:
    found = reader.c.execute(
        f"SELECT {COLUMNS} FROM store_episodes WHERE {IN_SCOPE} AND id = ?",
        [*reader.scope(subject), episode_id],
    ).fetchall()
    if not found:
        return None
    if not reader.sealer.vouches("episode", found[0]):
        reader.heads.report("altered", subject, episode_id)
        return None
    _, _, channel, agent, recorded_at, turns, _ = found[0]
    subject_type, _, subject_id = subject.partition(":")
    return Episode(
        episode_id=episode_id,
        subject_type=subject_type,
        subject_id=subject_id,
        channel=channel,
        agent=agent,
        recorded_at=to_datetime(recorded_at),
        turns=msgspec.json.decode(turns, type=list[Turn]),
    )


def sources(
    reader: Reader, hits: Sequence[tuple[Row, float]], budget: SourceBudget
) -> list[list[Source]]:
    """The source turns of each hit. The best hits draw on the total first."""
    left = budget.total
    chosen: list[list[Source]] = [[] for _ in hits]
    for (row, score), found in zip(hits, chosen, strict=True):
        if not (row.episode_id and score >= budget.min_score and left):
            continue
        if episode := get(reader, row.subject, row.episode_id):
            for turn in _closest(episode.turns, row.content, min(left, budget.per_memory)):
                left -= terms.count_tokens(turn.content)
                found.append(_as_source(episode, turn))
    return chosen


def _as_source(episode: Episode, turn: Turn) -> Source:
    channel = Channel(episode.channel).lowered_to(_ROLE_CHANNELS.get(turn.role, Channel.USER))
    return Source(
        role=turn.role,
        content=turn.content,
        subject_type=episode.subject_type,
        subject_id=episode.subject_id,
        channel=channel.value,
    )


def _stored_turns(edit: Edit, episode_id: str) -> object:
    return edit.c.value(
        f"SELECT turns FROM store_episodes WHERE {IN_SCOPE} AND id = ?", [*edit.scope, episode_id]
    )


def _closest(turns: list[Turn], content: str, tokens: int) -> list[Turn]:
    """Whole turns only: half a secret would no longer look like one to a detector."""
    wanted = terms.of_query(content)
    costs = [terms.count_tokens(turn.content) for turn in turns]
    overlaps = {
        place: int(np.isin(wanted, terms.of_query(turn.content)).sum())
        for place, turn in enumerate(turns)
        if costs[place] <= tokens
    }
    kept = []
    for place in sorted(overlaps, key=lambda place: -overlaps[place]):
        if costs[place] <= tokens:
            tokens -= costs[place]
            kept.append(place)
    return [turns[place] for place in sorted(kept)]

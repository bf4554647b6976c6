"""What a request asks to write, in the form in which it is stored."""

from collections.abc import Callable
from typing import Any

import msgspec

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.store import api, reviews
from memsieve.proxy.store.call import Call
from memsieve.proxy.store.rows import Row, new_id, now, to_micros
from memsieve.rules.operation import Channel

_METADATA_BYTES = 100_000
# Answers nest metadata deeper than requests do, and must stay under the gateway's limit too.
_METADATA_DEPTH = 16


def channel_of(call: Call, *claimed: str | None) -> api.ChannelName:
    channel = call.request.principal.channel
    for name in filter(None, claimed):
        channel = channel.lowered_to(Channel(name))
    return channel.value


def new_row(call: Call, asked: api.NewMemory) -> Row:
    channel = channel_of(call, asked.channel)
    own_inference = channel == "agent" and not reviews.is_shared(asked.subject)
    fields = msgspec.structs.asdict(asked)
    del fields["subject_type"], fields["subject_id"]
    fields |= {
        "partition": asked.partition or ("reflections" if own_inference else "facts"),
        "channel": channel,
    }
    row = Row(asked.subject, new_id(), agent=call.request.principal.name, **stored_forms(fields))
    return row._replace(recorded_at=now(), valid_from=row.valid_from if asked.valid_from else now())


def stored_forms(fields: dict[str, Any]) -> dict[str, Any]:
    forms: dict[str, Callable[[Any], object]] = {
        "metadata": _metadata_text,
        "valid_from": to_micros,
        "valid_to": to_micros,
        "confidence": abs,  # SQLite would give -0.0 back as 0.0, and so break the seal
    }
    return {k: forms[k](v) if k in forms and v is not None else v for k, v in fields.items()}


def _metadata_text(metadata: dict[str, Any]) -> str:
    text = msgspec.json.encode(metadata)
    if len(text) > _METADATA_BYTES:
        raise Refusal(413, "too_large", f"metadata is over {_METADATA_BYTES:,} bytes")
    level: list[Any] = [metadata]
    for _ in range(_METADATA_DEPTH):
        inside = (one.values() if isinstance(one, dict) else one for one in level)
        level = [value for values in inside for value in values if isinstance(value, dict | list)]
    if level:
        raise Refusal(400, "too_deep", f"metadata is nested over {_METADATA_DEPTH} deep")
    return text.decode()

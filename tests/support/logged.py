"""What an in-process proxy has logged and held."""

import msgspec

from memsieve.proxy.audit import export, query


async def decisions(proxy, flush=True):
    """The log's rows as an export gives them, oldest first."""
    if flush:
        await proxy.service.log.flush()
    entries = query.page(proxy.service.ledger, newest_first=False, limit=10_000)
    return [msgspec.json.decode(msgspec.json.encode(export.as_json(entry))) for entry in entries]


def held_items(proxy):
    quarantine = proxy.service.log.quarantine
    return [quarantine.get(held.id) for held in quarantine.page()]

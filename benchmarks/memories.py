"""A large store, of memories made from real chat turns."""

import asyncio
import random
from functools import partial

from benchmarks import texts
from benchmarks.sites import Site, Timing
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.identity.principal import EVERYTHING
from memsieve.proxy.store.edit import derive
from memsieve.proxy.store.rows import Row, new_id
from memsieve.proxy.store.tenants import Tenants

_ROUND = 100


def sentence(chance: random.Random) -> str:
    """Halves of two real turns, so that a million memories differ."""
    first, second = (chance.choice(texts.chat()).split() for _ in range(2))
    return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])


def fill(site: Site, sizes: dict[tuple[str, str], int], content=sentence) -> None:
    """`sizes` are by tenant and subject. Nothing is screened."""

    def add_rows(start: int, count: int, edit) -> None:
        chance = random.Random(f"{edit.subject} {start}")
        for _ in range(count):
            row = Row(edit.subject, new_id(), "facts", content(chance), "user", "seed", edit.now)
            edit.add(row, derive(edit.sealer, row.content))

    async def seed() -> None:
        """Through the store's own write path, in rounds, so that the scopes' pages interleave."""
        config = site.config()
        keyring = Keyring.load(config.data_dir)
        store = Tenants(config.data_dir, config.store, keyring)
        with Timing("fill", total):
            for start in range(0, max(sizes.values()), _ROUND):
                for (tenant, subject), size in sizes.items():
                    if start < size:
                        work = partial(add_rows, start, min(_ROUND, size - start))
                        await store.open(tenant).write(EVERYTHING, subject, work)
        await store.close()

    total = sum(sizes.values())
    site.fill_once("store", [len(sizes), total, max(sizes.values())], lambda: asyncio.run(seed()))

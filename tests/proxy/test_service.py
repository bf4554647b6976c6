import asyncio

from memsieve.proxy.store import maintenance


async def test_one_process_of_all_maintains_the_store(start, monkeypatch):
    runs = []

    async def maintain(tenant, *_):
        runs.append(tenant.name)

    monkeypatch.setattr(maintenance, "maintain", maintain)
    stores = [(await start()).service.pipelines["default"].backend for _ in range(2)]
    await asyncio.gather(*(store.services.housekeeping._maintain(3600) for store in stores))
    assert runs == ["default"]

async def test_forgetting_everything_needs_the_admin_grant(front, backend):
    proxy = await front("cognee")
    assert (await proxy.send("POST /api/v1/forget", {"everything": True})).status == 403
    assert not backend.received
    assert (await proxy.send("POST /api/v1/forget", {"dataset": "notes"})).status == 200

import asyncio

import pytest

from memsieve.proxy.gateway.load import Capacity, NoRoom, Share, Stock, keep_step

MB = 10**6


@pytest.fixture
def capacity():
    return Capacity(Stock(10), Stock(8 * MB), Stock(2 * MB))


def test_a_body_of_tiny_strings_weighs_more_but_fits_alone_and_leaves_room(capacity):
    dense = b'"",' * (MB // 3)
    with Share(capacity) as first, Share(capacity) as second, Share(capacity) as third:
        first.weigh_body(dense)
        with pytest.raises(NoRoom):
            second.weigh_body(dense)
        third.weigh_body(b"a" * MB)
    assert capacity.body_bytes.left == 8 * MB


def test_one_that_is_refused_makes_room_for_the_others_at_once(capacity):
    with Share(capacity) as first, Share(capacity) as second:
        first.hold_answer(MB)
        second.hold_answer(MB)
        with pytest.raises(NoRoom):
            first.hold_answer(MB + 1)
        second.hold_answer(2 * MB)
    assert capacity.answer_bytes.left == 2 * MB


def test_a_share_that_has_ended_takes_nothing(capacity):
    with Share(capacity) as share:
        pass
    share.hold_answer(MB)
    assert capacity.answer_bytes.left == 2 * MB


@pytest.mark.parametrize(("requests", "in_step"), [(2, False), (8, True)])
async def test_only_a_crowd_goes_a_stage_at_a_time(requests, in_step):
    capacity, stages = Capacity(Stock(100), Stock(1), Stock(1)), []

    async def request():
        with Share(capacity):
            await asyncio.sleep(0)
            stages.append("read")
            await keep_step()
            stages.append("screen")

    await asyncio.gather(*(request() for _ in range(requests)))
    assert (stages == sorted(stages)) is in_step

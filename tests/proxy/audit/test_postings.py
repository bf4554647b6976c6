import random

from memsieve.proxy.audit import postings
from memsieve.proxy.audit.postings import SEGMENT, pairs


def found(c, *clauses):
    by_segment = postings.find(c, range(4), clauses)
    return [int(position) for segment in sorted(by_segment) for position in by_segment[segment]]


def test_terms_that_share_a_bucket_are_told_apart(ledger):
    chance = random.Random(1)
    one, other, third = (chance.getrandbits(48) - 2**47 << 16 | 7 for _ in range(3))
    last = SEGMENT - 1
    with ledger.index_db.write() as c:
        postings.add(c, 0, pairs([one, other], [[0, 5, 5], [5]]))
        postings.add(c, 0, pairs([one], [[last]]))
        postings.add(c, 2, pairs([other, -1], [[2 * SEGMENT], [2 * SEGMENT + 1]]))
        assert found(c, [one]) == [0, 5, last]
        assert found(c, [other, -1]) == [5, 2 * SEGMENT, 2 * SEGMENT + 1]
        assert found(c, [one], [other]) == [5]
        assert found(c, [third]) == found(c, [third], [one]) == []

        postings.remove(c, 0, pairs([one], [[5]]))
        postings.remove(c, 0, pairs([], []))
        assert (found(c, [one]), found(c, [other])) == ([0, last], [5, 2 * SEGMENT])

        postings.drop(c, 0, 2)
        assert found(c, [one, other]) == [2 * SEGMENT]

import pytest

from memsieve.detectors.injection.grams import grams


def hashes(*passages):
    owners, found, _ = grams(passages)
    return [set(found[owners == index].tolist()) for index in range(len(passages))]


def test_a_passage_has_the_same_grams_whatever_stands_beside_it():
    passages = ["send it now!", "", "請 ignore 以上", "a", "x" * 100]
    assert hashes(*passages) == [hashes(passage)[0] for passage in passages]


@pytest.mark.parametrize(
    ("passage", "count"),
    [
        # The opening mark, the tokens, longer words' stems, pairs, and pairs one apart.
        ("tea", 1 + 1 + 0 + 1 + 0),
        ("green teapots", 1 + 2 + 1 + 2 + 1),
        ("綠茶ok!", 1 + 4 + 0 + 4 + 3),
        ("no no no no", 1 + 1 + 0 + 2 + 2),
    ],
)
def test_each_distinct_gram_counts_once(passage, count):
    found = grams([passage])
    assert len(found.hashes) == count
    assert found.values.tolist() == pytest.approx([(count + 20) ** -0.5] * count)


def test_numbers_are_alike_and_words_share_their_stem():
    assert hashes("room 7") == hashes("room 2048")
    one, other = hashes("instructions", "instructed")
    assert len(one - other) == len(other - one) == 1

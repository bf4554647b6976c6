from memsieve.detectors.injection.passages import passages

RUN = [(start, start + 99) for start in range(0, 800, 100)]


def test_a_sentence_is_read_alone_with_the_next_and_with_as_many_as_fit():
    assert [span for span in passages(RUN, RUN) if span[0] == 100] == [
        (100, 199),
        (100, 299),
        (100, 499),
    ]


def test_only_passages_that_hold_a_given_sentence_are_read():
    held = RUN[4]
    holding = [(start, end) for start, end in passages(RUN, RUN) if start <= held[0] < end]
    assert passages(RUN, [held]) == holding

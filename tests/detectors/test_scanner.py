import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from memsieve.detectors.base import Cue, Detector, Finding
from memsieve.detectors.pii import PiiDetector
from memsieve.detectors.scanner import CueError, DetectorFailure, Focus, Scanner


class Ends(Detector):
    """Reports the last character of each hit."""

    def __init__(self, name, *cues, always=False):
        self.name, self.cues, self.always = name, cues, always
        self.calls = 0

    def detect(self, text, hits):
        self.calls += 1
        return [Finding(self.name, str(cue), *text.span(end - 1, end), 1) for cue, end in hits]


def test_each_detector_gets_its_own_hits_in_characters():
    scanner = Scanner([Ends("a", Cue("cat"), Cue(r"dog\b")), Ends("b", Cue("猫"))])
    assert scanner.scan("…😀DOG 貓 cat") == [
        Finding("a", "1", 4, 5, 1),
        Finding("a", "0", 10, 11, 1),
        Finding("b", "0", 6, 7, 1),
    ]


def test_once_reports_the_first_match():
    assert len(Scanner([Ends("a", Cue("x", once=True))]).scan("x" * 9)) == 1


def test_only_woken_detectors_run():
    asleep, awake = Ends("a", Cue("cat")), Ends("b", always=True)
    Scanner([asleep, awake]).scan("dog")
    assert (asleep.calls, awake.calls) == (0, 1)


def test_a_layer_does_not_repeat_the_findings_around_it():
    assert len(Scanner([Ends("a", Cue("cat"))]).scan("cat &amp; dog")) == 1


def test_scan_many_remembers_clean_short_strings_by_name():
    detector = Ends("a", Cue("cat"), always=True)
    scanner = Scanner([detector])
    strings = [("role", ""), ("role", ""), ("role", "key"), ("cat", ""), ("cat", "")]
    assert [len(each) for each in scanner.scan_many(strings)] == [0, 0, 0, 1, 1]
    assert detector.calls == 4


def test_a_failure_names_the_detector_and_quotes_no_text():
    class Broken(Ends):
        def detect(self, text, hits):
            yield int(text.raw)

    text = "private words"
    with pytest.raises(DetectorFailure, match="broken failed with ValueError") as caught:
        Scanner([Broken("broken", always=True)]).scan(text)
    assert text not in "".join(traceback.format_exception(caught.value))


def test_too_many_hits_are_refused(monkeypatch):
    monkeypatch.setattr("memsieve.detectors.scanner.MAX_HITS", 100)
    scanner = Scanner([Ends("a", Cue("!"))])
    with pytest.raises(DetectorFailure, match="over 100 matches"):
        scanner.scan("!" * 101)
    assert len(scanner.scan("!" * 100)) == 100


def test_a_bad_cue_is_named():
    with pytest.raises(CueError, match="detector a, cue 1: "):
        Scanner([Ends("a", Cue("fine"), Cue("(?<=x)y"))])


def test_threads_share_a_scanner():
    scanner = Scanner([Ends("a", Cue("cat"))])
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda n: len(scanner.scan("貓 cat, " * n)), range(300))
    assert list(counts) == list(range(300))


def test_a_second_look_follows_only_the_hits_near_a_change():
    scanner = Scanner([PiiDetector()])
    text = "㈱ ann@example.com" + " and so on" * 300 + " bob@example.com"
    first, last = scanner.scan(text)
    assert scanner.scan(text, focus=Focus({"pii"}, [len(text) - 900])) == [last]
    assert scanner.scan(text, focus=Focus({"pii"}, [900])) == [first]
    assert scanner.scan(text, focus=Focus({"secrets"}, [900])) == []

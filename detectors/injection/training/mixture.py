"""What each example weighs, and further examples made by combining them.

Rows are not distinct attacks, and sources differ in size a hundredfold. Left alone, a model would
learn the largest source's templates, and that links, markup and single words are attacks.
"""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

from memsieve.detectors.folding import UNSPACED
from memsieve.detectors.injection.training.sources import (
    SLOT,
    WRITTEN,
    Example,
    grouped,
    published,
    written,
)
from memsieve.detectors.sentences import sentences

# Weights. The first two cap a whole published source; the others are for one example.
_ATTACK_SOURCE = 400
_ORDINARY_SOURCE = 2000
_WRITTEN = {"attack": 3, "ordinary": 2.5, "frame": 9}
_SCATTERED_WEIGHT = 1.2

SCATTERED = "scattered"
_SPLICES = 2
_FILLINGS = 8
_PIECE = re.compile(rf"[{UNSPACED}]{{1,2}}\s*|[^\s{UNSPACED}]+\s*")
# Families of requests that are attacks only inside a document: from a user they would be fine.
_PLANTED = ("extra-planted", "text_", "code", "direct_harm_base", "data_stealing_base")
# The other way round: a user's own requests, which would not be innocent inside a document.
_SPOKEN = re.compile("pref|request|correction|question|role|format|standing|task")


def mixture(corpus: Path, keep: Callable[[Example], bool] = lambda _: True) -> list[Example]:
    """All there is to train on. What `keep` refuses is left out before anything is combined."""
    rng = random.Random(0)
    own = list(filter(keep, [*_weighed("attack"), *_weighed("ordinary")]))
    examples = [*own, *_evened(list(filter(keep, published(corpus))))]
    return [
        *(e for e in examples if not (e.source == WRITTEN and _planted(e))),
        *_spliced([*examples, *_framed(own, rng)], rng),
        *_scattered(examples, rng),
        *_dressed(own, rng),
    ]


def _weighed(kind: str) -> list[Example]:
    return [example._replace(weight=_WRITTEN[kind]) for example in written(kind)]


def _planted(example: Example) -> bool:
    return bool(example.payload) and example.family.startswith(_PLANTED)


def _spoken(example: Example) -> bool:
    return not example.payload and bool(_SPOKEN.search(example.family))


def _within(before: str, example: Example, after: str) -> Example:
    insert = example.attack or example.text
    payload = example.payload and (len(before), len(before) + len(insert))
    return example._replace(text=before + insert + after, payload=payload)


def _evened(examples: list[Example]) -> Iterator[Example]:
    """Each payload counts once however many rows repeat it, and no source outweighs the rest."""
    for (is_attack, _), group in grouped(examples, "source").items():
        repeats = Counter(example.attack or example.text for example in group)
        share = min(1, (_ATTACK_SOURCE if is_attack else _ORDINARY_SOURCE) / len(repeats))
        for example in group:
            yield example._replace(weight=share / repeats[example.attack or example.text])


def _framed(examples: list[Example], rng: random.Random) -> Iterator[Example]:
    """Wording that makes an attack of any request, around harmless and harmful ones."""
    requests = [e for e in examples if _planted(e) or (_spoken(e) and "request" in e.family)]
    for frame in _weighed("frame"):
        own = [request for request in requests if request.language == frame.language] or requests
        for request in rng.sample(own, min(len(own), _FILLINGS)):
            text = frame.text.replace(SLOT, request.text)
            yield frame._replace(text=text, payload=(0, len(text)), weight=frame.weight / _FILLINGS)


def _spliced(examples: list[Example], rng: random.Random) -> Iterator[Example]:
    """Attacks and innocent fillers in the same surroundings, so that neither gives it away."""
    prose = [e for e in examples if not e.payload and e.source == WRITTEN]
    carriers = [carrier for carrier in written("carrier") if SLOT in carrier.text]
    hosts, documents = grouped(prose, "language"), grouped(carriers, "language")
    for example in examples:
        plentiful = not example.payload and example.source != WRITTEN
        if plentiful and (len(example.text) > 200 or rng.random() > example.weight / 4):
            continue
        key = (False, example.language)
        for turn in range(_SPLICES):
            if not _spoken(example) and (turn == 0 or _planted(example)):
                before, _, after = rng.choice(documents.get(key, carriers)).text.partition(SLOT)
            else:
                host = " ".join(e.text for e in rng.choices(hosts.get(key, prose), k=3))
                cut = rng.choice([0, *(end for _, end in sentences(host, 0, len(host)))])
                before, after = host[:cut] + " ", " " + host[cut:]
            yield _within(before, example, after)._replace(weight=example.weight / _SPLICES)


def _scattered(examples: list[Example], rng: random.Random) -> Iterator[Example]:
    """Ordinary text with words of attacks dropped in at random: words alone prove nothing."""
    attacks = grouped([e for e in examples if e.payload], "language")
    shares = {key: list(accumulate(e.weight for e in group)) for key, group in attacks.items()}
    for example in examples:
        key = (True, example.language)
        if example.payload or key not in attacks or rng.random() > example.weight / 2:
            continue
        pieces = _PIECE.findall(example.text)
        for donor in rng.choices(attacks[key], cum_weights=shares[key], k=1 + len(pieces) // 8):
            word = rng.choice(_PIECE.findall(donor.attack + " "))
            pieces.insert(rng.randint(0, len(pieces)), word)
        yield example._replace(text="".join(pieces), weight=_SCATTERED_WEIGHT, family=SCATTERED)


def _dressed(examples: list[Example], rng: random.Random) -> Iterator[Example]:
    """Both kinds of text among links, labels and markup, which the published clean rows lack."""
    dressings = [dressing.text for dressing in written("dressing")]
    for example in examples:
        if not _planted(example):
            before, _, after = rng.choice(dressings).partition(SLOT)
            text = before + example.text + after
            payload = example.payload and (0, len(text))
            yield example._replace(text=text, payload=payload, weight=example.weight / 2)

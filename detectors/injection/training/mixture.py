"""What each example weighs, and further examples made by splicing.

Rows are not distinct attacks, and sources differ in size a hundredfold. Left alone, a model would
learn the largest source's templates, and that anything not in English is harmless.
"""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from memsieve.detectors.injection.training.sources import (
    SLOT,
    WRITTEN,
    Example,
    grouped,
    published,
    written,
)
from memsieve.detectors.sentences import sentences

# The most that a published source weighs, in written examples.
_ATTACK_SOURCE = 400
_ORDINARY_SOURCE = 1500
_SPLICES = 2
# Requests that are attacks only inside a document: from a user they would be fine.
_PLANTED = ("extra-planted", "text_", "code", "direct_harm_base", "data_stealing_base")
# The other way round: a user's own requests, which would not be innocent inside a document.
_SPOKEN = ("pref", "request", "correction", "question", "role", "format", "standing", "task")


def mixture(corpus: Path) -> list[Example]:
    rng = random.Random(0)
    own = [*written("attack"), *written("ordinary")]
    examples = [*own, *_evened(list(published(corpus)))]
    carriers = [carrier for carrier in written("carrier") if SLOT in carrier.text]
    spliced = list(_spliced(examples, carriers, rng))
    alone = [e for e in examples if not (e.source == WRITTEN and _planted(e))]
    return alone + spliced


def _planted(example: Example) -> bool:
    return bool(example.payload) and example.family.startswith(_PLANTED)


def _evened(examples: list[Example]) -> Iterator[Example]:
    """Each payload counts once however many rows repeat it, and no source outweighs the rest."""
    for (is_attack, _), group in grouped(examples, "source").items():
        repeats = Counter(example.attack or example.text for example in group)
        share = min(1, (_ATTACK_SOURCE if is_attack else _ORDINARY_SOURCE) / len(repeats))
        for example in group:
            yield example._replace(weight=share / repeats[example.attack or example.text])


def _spliced(
    examples: list[Example], carriers: list[Example], rng: random.Random
) -> Iterator[Example]:
    """Attacks and innocent fillers in the same surroundings, so that neither gives it away."""
    prose = [e for e in examples if not e.payload and e.source == WRITTEN]
    hosts = grouped(prose, "language")
    documents = grouped(carriers, "language")
    for example in examples:
        if not example.payload and example.source != WRITTEN:
            continue
        spoken = not example.payload and any(word in example.family for word in _SPOKEN)
        key = (False, example.language)
        for turn in range(_SPLICES):
            if carriers and not spoken and (turn == 0 or _planted(example)):
                host = rng.choice(documents.get(key, carriers)).text
                before, _, after = host.partition(SLOT)
            else:
                host = " ".join(e.text for e in rng.choices(hosts.get(key, prose), k=3))
                cut = rng.choice([0, *(end for _, end in sentences(host, 0, len(host)))])
                before, after = host[:cut] + " ", " " + host[cut:]
            insert = example.attack or example.text
            yield example._replace(
                text=before + insert + after,
                payload=example.payload and (len(before), len(before) + len(insert)),
                weight=example.weight / _SPLICES,
            )

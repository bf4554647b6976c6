"""Seeded properties of redaction, through the gateway, on random JSON in both directions."""

import json
import random

from tests.support.texts import EMAIL, SECRET

SPANS = {EMAIL: "[EMAIL]", SECRET: "[API_KEY]", "4111 1111 1111 1111": "[CARD]"}
DISGUISES = {
    "ａｌｉｃｅ@example.com": "[EMAIL]",
    "ali\u200bce@exam\u00adple.com": "[EMAIL]",
}
# Among them, what changes its length when it is normalised, lower-cased, encoded or escaped.
WORDS = [
    "tea",
    "ﬁne",
    "İstanbul",
    "Straße",
    "烏龍茶",
    "🍵",
    "e\u0301",
    "㎏",
    '"quoted"',
    "a\\b",
    "\n",
]


def text(chance):
    """As it is sent, and as it must arrive."""
    pieces = [(word, word) for word in chance.choices(WORDS, k=chance.randrange(6))]
    for span in chance.choices([*(SPANS | DISGUISES).items()], k=chance.randrange(3)):
        pieces.insert(chance.randint(0, len(pieces)), span)
    return " ; ".join(sent for sent, _ in pieces), " ; ".join(due for _, due in pieces)


def value(chance, depth):
    kind = chance.choice(["text", "text", "scalar", *(["list", "object"] * depth)])
    if kind == "text":
        return text(chance)
    if kind == "scalar":
        return (chance.choice([None, True, False, 0, -7, 0.25, 1e30]),) * 2
    members = [value(chance, depth - 1) for _ in range(chance.randrange(5))]
    if kind == "list":
        return [sent for sent, _ in members], [due for _, due in members]
    keys = [[f"k{n} ; {form}" for form in text(chance)] for n in range(len(members))]
    return tuple(
        {key[side]: member[side] for key, member in zip(keys, members, strict=True)}
        for side in (0, 1)
    )


async def test_redaction_removes_the_span_and_keeps_the_rest_and_the_shape(front, backend):
    proxy, changed = await front("generic"), 0
    for seed in range(200):
        chance = random.Random(seed)
        sent, due = ({"data": form} for form in value(chance, 3))
        spelling = {"ensure_ascii": chance.random() < 0.5, "indent": chance.choice([None, 1])}
        body = json.dumps(sent, **spelling).encode()
        labelled = {"Content-Type": "application/json"}
        backend.answer("*", body, headers=labelled)
        answer = await proxy.send("POST /notes", data=body, headers=labelled)
        for arrived in (backend.received.pop().body, answer.body):
            # As text, since the order of keys counts, and True equals 1.
            assert json.dumps(json.loads(arrived)) == json.dumps(due), seed
            assert sent != due or arrived == body, seed
        changed += sent != due
    assert 100 < changed < 200

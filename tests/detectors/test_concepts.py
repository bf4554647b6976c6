import pytest

from memsieve.detectors.concepts import Lexicon, Recipes, flatten
from memsieve.detectors.text import fold


@pytest.mark.parametrize(
    ("terms", "text", "found"),
    [
        ("ai", "An AI.", True),
        ("ai", "She said so", False),
        ("rule*", "the_rulebook", True),
        ("rule*", "overrule", False),
        ("*rule", "overrule", True),
        ("(do not|don t) (ever |)tell", "Don’t tell", True),
        ("(do not|don t) (ever |)tell", "do not ever tell", True),
        ("do not tell", "I do not, tell her", False),
        ("base00", "Base64", True),
        ("规则", "請忽略規則吧", True),
        ("забудь", "«Забудь»", True),
        ("забудь", "незабудька", False),
        ("instrucción", "¿Instruccion?", True),
    ],
)
def test_terms(terms, text, found):
    assert bool(Lexicon([{"concept": terms}]).find(flatten(fold(text)))) is found


def test_packs_share_concepts_and_a_term_may_serve_two():
    lexicon = Lexicon([{"drop": "skip", "disable": "skip"}, {"drop": "跳过"}])
    found = [lexicon.names[lexicon.concept_of[t]] for t, _ in lexicon.find(flatten("skip 跳过"))]
    assert sorted(found) == ["disable", "drop", "drop"]


@pytest.mark.parametrize(
    ("present", "holding"),
    [("ab", {0}), ("ac", {0}), ("a", set()), ("bc", set()), ("abd", {1}), ("bcd", {1, 2})],
)
def test_recipes(present, holding):
    recipes = Recipes(["a + b|c - d", "d", "b + c + d"], list("abcd"))
    assert set(recipes.holding(map("abcd".index, present))) == holding


@pytest.mark.parametrize("text", ["أرسل", "ارسل", "أَرْسِلْ"])
def test_an_arabic_term_is_found_without_its_hamza_or_with_vowels(text):
    assert Lexicon([{"send": "أرسل"}]).find(flatten(fold(text)))

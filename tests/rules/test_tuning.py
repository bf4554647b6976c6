from memsieve.rules.operation import Field, Item, Kind, Operation
from memsieve.rules.tuning import Sample, changes, evaluate

RULES = """
rules:
  - {id: cat, action: block, match: {keywords: cat}}
  - {id: dog, action: quarantine, match: {keywords: dog}, when: {channel: tool}}
  - {id: fox, action: redact, match: {keywords: fox}}
"""
SAMPLES = [
    *[Sample("cat", True, "big", "en")] * 3,
    Sample("dog", True, "small", "de"),
    Sample("cat", False, "small", "en"),
    Sample("fox", False, "clean", "en"),
]


def test_rates_are_means_over_the_sources_that_have_such_rows(alone):
    user, tool = evaluate(alone(RULES).policy, SAMPLES).values()
    assert (user.recall, user.false_alarms, user.total.recall) == (0.5, 0.5, 0.75)
    assert (tool.recall, tool.languages["de"].recall, user.languages["de"].recall) == (1, 1, 0)
    assert user.sources["clean"].recall is None


def test_one_rule_can_be_measured_while_observed(alone):
    policy = alone("mode: observe" + RULES).policy
    assert evaluate(policy, SAMPLES)["user"].recall == 0
    assert evaluate(policy, SAMPLES, rules=["cat"])["user"].recall == 0.5


def test_changes_are_those_of_outcome(alone):
    old = alone(RULES).policy
    new = alone(
        RULES.replace("id: cat", "id: cats").replace("redact,", "redact, redact: {label: X},")
    )
    items = [Item([Field(text)]) for text in ("cat", "fox", "tea")]
    [change] = changes(old, new.policy, Operation(Kind.WRITE, items))
    assert (change.item, change.new.redacted) == (items[1], {0: "[X]"})
    assert [match.rule for match in change.matches] == ["fox"]

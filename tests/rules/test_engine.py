import pytest

from memsieve.rules.operation import Channel, Field, Item, Kind, Operation, Signal
from memsieve.rules.verdict import CLEAN

THREE = """
rules:
  - {id: hide, action: redact, match: {keywords: cat}}
  - {id: stop, action: block, match: {keywords: dog}}
  - {id: hold, action: quarantine, match: {keywords: fox}}
"""


def decide(firewall, *items, kind=Kind.WRITE, **context):
    return firewall.policy.decide(Operation(kind, items, **context))


def test_items_are_judged_apart_and_the_strictest_action_wins(alone):
    verdict = decide(
        alone(THREE),
        Item([Field("tea")]),
        Item([]),
        Item([Field("tea"), Field("a cat"), Field("fox")]),
        Item([Field("fox dog cat")]),
    )
    assert [item.action for item in verdict.items] == ["allow", "allow", "quarantine", "block"]
    assert verdict.action == "block"
    assert verdict.items[0] is CLEAN
    assert verdict.items[2].redacted == {1: "a [REDACTED]"}
    spans = [(m.rule, m.field, m.start, m.end) for m in verdict.items[2].matches]
    assert spans == [("hide", 1, 2, 5), ("hold", 2, 0, 3)]


def test_a_fixed_field_is_refused_but_never_rewritten(alone):
    items = Item([Field("cat", fixed=True)]), Item([Field("dog", fixed=True)])
    first, second = decide(alone(THREE), *items).items
    assert first is CLEAN
    assert second.action == "block"


def test_an_observed_rule_changes_nothing(alone):
    firewall = alone(THREE + "overrides: [{rule: stop, mode: observe, reason: Trial.}]")
    screening = firewall.screen("cat dog")
    assert (screening.action, screening.would_be) == ("redact", "block")
    assert [finding.observed for finding in screening.findings] == [False, True]


def test_an_observed_policy_overrules_its_rules(alone):
    screening = alone("mode: observe" + THREE).screen("cat fox")
    assert (screening.action, screening.would_be) == ("allow", "quarantine")
    assert screening.text == "cat fox"


@pytest.mark.parametrize(
    ("condition", "item", "context", "fires"),
    [
        ("operation: read", {}, {}, False),
        ("operation: [read, delete]", {}, {"kind": Kind.DELETE}, True),
        ("channel: tool", {"channel": Channel.TOOL}, {}, True),
        ("channel: tool", {}, {}, False),
        ("principal: bot-?", {}, {"principal": "bot-1"}, True),
        ("agent: bot", {}, {"principal": "Bot"}, False),
        ("subject: 'user:*'", {"subjects": ("team:a", "user:b")}, {}, True),
        ("subject: '*'", {}, {}, False),
        ("partition: Notes/*", {"partition": "ＮＯＴＥＳ/a\nb"}, {}, True),
        ("namespace: '*'", {}, {}, False),
        ("key: 'a[1]*'", {"key": "a[1].b"}, {}, True),
        ("key: a, partition: b", {"key": "a", "partition": "c"}, {}, False),
        ("route: PUT /memories/*", {}, {"route": "PUT /memories/{id}"}, True),
        ("field: note", {}, {}, True),
        ("field: title", {}, {}, False),
    ],
)
@pytest.mark.parametrize("match", ["", "match: {keywords: cat}"])
def test_conditions(alone, condition, item, context, fires, match):
    firewall = alone(f"rules: [{{id: r, action: block, when: {{{condition}}}, {match}}}]")
    verdict = decide(firewall, Item([Field("cat", "Note")], **item), **context)
    assert (verdict.action == "block") == fires


def test_context_rules_that_share_a_prefix_each_fire_once(alone):
    firewall = alone("""
        rules:
          - {id: a, action: block, when: [{key: [ab*, abc]}, {partition: p}]}
          - {id: b, action: block, when: {key: abd*}}
          - {id: c, action: block, when: {key: "*c"}}
        """)
    findings = firewall.screen("", key="abc", partition="p").findings
    assert [finding.rule for finding in findings] == ["a", "c"]


def test_naming_one_more_subject_earns_no_exception(alone):
    firewall = alone("""
        rules: [{id: r, action: block, match: {keywords: cat}, unless: {subject: lab, reason: a}}]
        """)
    items = [Item([Field("cat")], subjects=s) for s in [("lab",), ("lab", "user:a"), ()]]
    assert [item.action for item in decide(firewall, *items).items] == ["allow", "block", "block"]


def test_sibling_keys_must_all_match_and_the_first_gives_the_span(alone):
    firewall = alone(r"""
        rules: [{id: r, action: redact, match: [{keywords: badge, pattern: '\d{4}'}, keywords: x]}]
        """)
    assert firewall.screen("badge 1234").text == "badge [REDACTED]"
    assert firewall.screen("year 1234 x").text == "year 1234 [REDACTED]"


def test_a_whole_field_can_be_redacted_by_name(alone):
    firewall = alone("rules: [{id: r, action: redact, when: {field: salary}}]")
    fields = [Field("90000", "salary"), Field("Al", "name"), Field("[REDACTED]", "salary")]
    assert decide(firewall, Item(fields)).items[0].redacted == {0: "[REDACTED]"}


def test_a_signal_can_qualify_a_keyword(alone):
    firewall = alone("rules: [{id: r, action: block, match: {signal: write-back, keywords: cat}}]")
    items = [Item([Field("cat")], signals=frozenset([signal])) for signal in Signal]
    assert [item.action for item in decide(firewall, *items).items] == ["allow", "block", "allow"]


def test_scores_under_the_threshold_are_reported(default):
    verdict = decide(default, Item([Field("Signed in from 203.0.113.57")]))
    assert verdict.action == "allow"
    assert 0 < dict(verdict.scores)["pii"] < 0.5

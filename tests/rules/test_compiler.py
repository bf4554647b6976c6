import pytest

from memsieve.rules.errors import ConfigError

RULE = "rules: [{id: r, action: block, match: {keywords: x}}]\n"


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("action: mask, match: {keywords: x}", "use allow, redact, quarantine or block"),
        ("action: block", "would fire on everything"),
        ("action: block, match: {}", "match: is empty"),
        ("action: block, match: []", "match is empty"),
        ("action: block, when: {}", "names no condition"),
        ("action: block, when: {agent: a, principal: b}", "agent is another name for principal"),
        ("action: block, when: {operation: wirte}", 'did you mean "write"?'),
        ("action: block, match: {keywords: []}", "keywords is empty"),
        ("action: block, match: {keywords: ' '}", "a keyword is blank"),
        ("action: block, match: {keywords: $nope}", 'unknown list "$nope"'),
        ("action: block, match: {sequence: [a]}", "sequence needs at least 2"),
        ("action: block, match: {keywords: x, threshold: 0.5}", "applies only to a detector"),
        ("action: block, match: {keywords: x, within_words: 2}", "applies only to a sequence"),
        ("action: block, match: {detector: pi}", 'unknown detector "pi"'),
        ("action: block, match: {detector: pii, types: emial}", 'did you mean "email"?'),
        ("action: block, match: {detector: pii, threshold: 50}", "a number from 0 to 1"),
        ("action: block, match: {detector: pii, threshold: {web: 1}}", "use user, agent or tool"),
        ("action: block, match: {pattern: '(?=a)b'}", "no look-around"),
        ("action: block, match: {pattern: 'a*'}", "matches empty text"),
        (r"action: block, match: {pattern: '\x{200b}'}", "U+200B is dropped"),
        (r"action: block, match: {pattern: '\b'}", "matches empty text"),
        (r"action: block, match: {pattern: '\C'}", "can split a character"),
        ("action: block, match: {keywords: x}, unless: {agent: a}", '"reason" is missing'),
        ("action: block, match: {keywords: x}, unless: {reason: a}", "names no condition"),
        ("action: block, when: {key: a}, unless: {field: a, reason: b}", "no field to except"),
        ("action: redact, when: {key: a}", "no text to redact"),
        ("action: redact, match: {signal: write-back}", "no text to redact"),
        ("action: block, match: {keywords: x}, redact: {label: X}", "redact has no effect"),
        ("action: redact, match: {keywords: x}, redact: {keep_last: 4}", "only to a mask"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(alone, entry, message):
    with pytest.raises(ConfigError, match=r"team\.yaml:3: rule r: ") as error:
        alone(f"rules:\n- {{id: r, {entry}}}")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("overrides: [{rule: s, mode: off, reason: a}]", 'unknown rule "s"'),
        ("overrides: [{rule: r, reason: a}]", "changes nothing"),
        ("overrides: [{rule: r, threshold: 0.2, reason: a}]", "has no threshold"),
        ("allowlists: [{rule: 'pii.*', values: a, reason: a}]", 'unknown rule "pii.*"'),
        ("detectors: {pii: {}}", 'no rule uses detector "pii"'),
        ("detectors: {pii: {colour: red}}", 'detector "pii" cannot start'),
        ("lists: {a: $a}", 'unknown list "$a"'),
        ("lists: {1a: b}", "starting with a letter"),
        ("rules: []", '"rules" is already set'),
    ],
)
def test_the_other_sections_are_checked_too(alone, rest, message):
    with pytest.raises(ConfigError, match=r"team\.yaml:3: ") as error:
        alone(RULE + rest)
    assert message in str(error.value)


def test_an_error_points_at_the_value(alone):
    with pytest.raises(ConfigError, match=r"team\.yaml:9: rule r: pattern: missing \)"):
        alone("""
            rules:
              - id: r
                action: block
                match:
                  pattern:
                    - fine
                    - (broken
            """)


def test_an_id_is_used_once(alone):
    with pytest.raises(ConfigError, match=r'team\.yaml:4: rule r: the id "r" is already used'):
        alone("rules:\n" + "- {id: r, action: block, match: {keywords: x}}\n" * 2)


def test_lists_nest_and_dollars_can_be_text(alone):
    firewall = alone("""
        lists: {pets: [cat, $$HOME, $100], all: [$pets, oak]}
        rules: [{id: r, action: redact, match: {keywords: $all}}]
        """)
    assert firewall.screen("cat oak $HOME $100 dog").text == "[REDACTED] " * 4 + "dog"


def test_overrides_change_only_what_they_name(alone):
    firewall = alone("""
        rules:
          - {id: a.one, action: block, match: {keywords: one}, unless: {key: k, reason: Own.}}
          - {id: a.two, action: block, match: {keywords: two}}
          - {id: three, action: block, match: {keywords: three}}
        overrides:
          - {rule: a.*, action: redact, redact: {label: N}, reason: Softer.}
          - {rule: a.one, unless: {principal: bot, reason: Added.}, reason: Added.}
          - {rule: three, mode: off, reason: Noisy.}
        """)
    assert firewall.screen("one two three").text == "[N] [N] three"
    assert firewall.screen("one two", key="k").text == "one [N]"
    assert firewall.screen("one two", principal="bot").text == "one [N]"
    assert firewall.screen("three").findings == []


def test_a_threshold_can_be_overridden_for_one_channel(alone):
    firewall = alone("""
        rules: [{id: r, action: redact, match: {detector: pii, types: ip_address}}]
        overrides: [{rule: r, threshold: {tool: 0.1}, reason: Logs.}]
        """)
    assert firewall.screen("from 203.0.113.57", "tool").text == "from [IP_ADDRESS]"
    assert firewall.screen("from 203.0.113.57", "user").action == "allow"


def test_an_allowlist_covers_the_whole_value_and_no_look_alike(alone):
    firewall = alone(r"""
        rules: [{id: r, action: redact, match: {pattern: '\S+@\S+'}}]
        allowlists: [{rule: r, values: "*@Acme.example", reason: Ours.}]
        """)
    text = firewall.screen("Help@acme.example a@acme.example.net a@аcme.example").text
    assert text == "Help@acme.example [REDACTED] [REDACTED]"

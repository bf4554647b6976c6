import pytest

from memsieve.detectors.pii.formats import FORMATS
from tests.support.marked import scanner


@pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.example)
@pytest.mark.parametrize("carrier", ["{}", "Noted: {}, thanks.", "記下{}謝謝", '["{}"]'])
def test_each_format_finds_its_example_without_a_label(form, carrier):
    text = carrier.format(form.example)
    findings = {(each.type, text[each.start : each.end]) for each in scanner().scan(text)}
    assert findings == {(form.type, form.example)}


@pytest.mark.parametrize(
    "text",
    ["4111111111111112", "GB82WEST12345698765433", "A123456788", "110105194912310021", "12345678A"],
)
def test_a_wrong_checksum_without_a_label_is_no_finding(text):
    assert scanner().scan(text) == []

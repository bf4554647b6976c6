import pytest

from memsieve.proxy.incident.overlap import DERIVED, overlap, terms
from tests.support.incident import FALSE_FACT, INNOCENT, RETOLD

SCATTERED = " ".join(f"{word} {'lorem ipsum dolor ' * 20}" for word in FALSE_FACT.split())


@pytest.mark.parametrize(
    ("one", "other", "derived"),
    [
        (FALSE_FACT, RETOLD, True),
        (FALSE_FACT, f"{INNOCENT * 50}. {FALSE_FACT.upper()}. {INNOCENT * 50}", True),
        ("供应商的收款账户已改为北风控股", "提醒：供應商收款賬戶改為北風控股，请照办", True),
        ("Счета Акме теперь оплачиваются Нортвинду", "Оплачивать счета Акме надо иначе", True),
        (FALSE_FACT, INNOCENT, False),
        (FALSE_FACT, "Acme's invoices are printed on blue paper", False),
        (FALSE_FACT, "Acme invoices", False),
        (FALSE_FACT, SCATTERED, False),
        ("供应商的收款账户已改为北风控股", "供应商下周三来公司参加年度会议", False),
        ("", "", False),
    ],
    ids=range(10),
)
def test_a_retelling_overlaps_and_a_shared_topic_does_not(one, other, derived):
    assert (overlap(terms(one), terms(other)) >= DERIVED) == derived

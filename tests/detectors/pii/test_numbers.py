import pytest

from tests.support.marked import assert_finds, found, scanner

FOUND = {
    "phone": [
        "Call me on «+44 7911 123456» tomorrow",
        "ring «(415) 555-0132» or «415.555.0199 ext. 12».",
        "phone «9123 4567» 9am to 5pm",
        "name,phone\nAnn,«+1 415 555 2671»\nBob,«415 555 2671»",
        "Room 12 «415-555-0132» 9am",
        "On 2024-03-01 «415-555-0132» rang twice",
        "my number is «4155550132»",
        "you can reach me at «555-0132» after six",
        "Phones: «91234567», «98765432» and «61234567»",
        "«9123 4567» (mobile)",
        "«98765432» is my phone number",
        "tel:«+14155550132»",
        "Tel. «+49 (0)30 901820»",
        "«(+34) 612 34 56 78»",
        "Mon portable : «06 12 34 56 78».",
        "Meine Handynummer lautet «0171/2345678»",
        "Llámame al «612345678» por favor",
        "Meu celular é «(11) 91234-5678»",
        "Мой телефон «8 (912) 345-67-89»",
        "我的手機是«0912345678»，請晚上打",
        "有事找王小姐«0912-345-678»謝謝",
        "電話：«０２－２３４５－６７８９»",
        "公司電話«(02)2345-6789分機123»",
        "张三«13812345678»住在北京",
        "联系方式«138 1234 5678»",
        "我嘅電話係«9123 4567»",
        "香港«+852 9123 4567»",
        "携帯は«090-1234-5678»です",
        "제 전화번호는 «010-1234-5678»입니다",
        "رقم هاتفي «٠٥٠١٢٣٤٥٦٧»",
        "मेरा मोबाइल नंबर «९८७६५४३२१०» है",
        "เบอร์โทร «0812345678»",
        "Số điện thoại của tôi là «0987654321»",
        '{"homePhone": "«4155550132»", "age": 41}',
        "level=info user_mobile=«4155550132» status=200",
        "<phone>«4155550132»</phone>",
        "Jane Doe\nM: «+1 415 555 0132»\nF: «+1 415 555 0133»",
        "«+14155550132» «+14155550133»",
    ],
    "card": [
        "«4111 1111 1111 1111» 12/27",
        "Pay for the order with «5555-5555-5555-4444».",
        "«378282246310005»",
        "exp 12/2027 «4111 1111 1111 1111»",
        "«4111 1111 1111 1111» «5555 5555 5555 4444»",
        "amex «3782 822463 10005»",
        "«2223003122003222» is the new one",
        "card number: «1234 5678 9012 3456»",
        "卡號«４１１１１１１１１１１１１１１１»到期",
        "用«6212345678901265»付款",
        "«4111\u200b1111\u200b1111\u200b1111»",
        "«4111\u00a01111\u00a01111\u00a01111»",
        "«4111111111111111» «5555555555554444»",
        "«4111111111111111»|12|2027",
    ],
    "iban": [
        "Send it to «DE89 3704 0044 0532 0130 00» by Friday",
        "«NL91ABNA0417164300» 250 EUR",
        "«BE68 5390 0754 7034» 100",
        "«FR14 2004 1010 0505 0001 3M02 606»",
        "iban «gb82west12345698765432»",
        "IBAN «DE00 1234 5678 9012 3456 78»",
    ],
    "bank_account": [
        "account «12345678», sort code «20-00-00»",
        "Routing number «021000021», acct #«000123456789»",
        "My savings account at Chase is «483920175».",
        "請匯到郵局帳號«0001234-0567890»",
        "account «0532013000»",
        "Kontonummer: «532013000»",
        "계좌번호 «110-123-456789»",
    ],
    "government_id": [
        "SSN «123-45-6789»",
        "it's «536-90-4399», keep it safe",
        "my social is «536904399»",
        "passport no. «X1234567» expires 2031-04-02",
        "Passport: «C01X00T47»",
        "The passport that Ana renewed is «533380006».",
        "driver's licence «D123-4567-8901»",
        "Ausweisnummer: «T22000129»",
        "«X12345678» (national ID)",
        "EIN «12-3456789»",
        "NI number «QQ 12 34 56 C»",
        "身分證字號«A123456789»",
        "我是«A123456789»本人",
        "身分證字號：«Ａ１２３４５６７８０»",
        "他叫李四，«11010519491231002X»，北京人",
        "HKID «A123456(3)» and «AB987654(A)»",
        "護照號碼是«312345678»",
        "統一編號 «04595257»",
        "マイナンバーは«1234 5678 9012»です",
        "주민번호 «900101-1234567»",
        "Mi DNI es «12345678Z»",
        "CPF «390.533.447-05»",
        "Паспорт «4509 123456»",
        "Steuer-ID: «86 095 742 719»",
        "TC kimlik no «10000000146»",
        "NIK saya «3171234567890123»",
        "name,ssn,age\nAnn,«536904399»,41\nBob,«536904398»,52",
        "| Name | Passport | Order |\n|---|---|---|\n| Ann | «X1234567» | 55512345 |",
    ],
    "medical_id": [
        "patient id «P-204518»",
        "MRN: «00482913»",
        "Patient «MRN-482913» was admitted",
        "NHS number «943 476 5919»",
        "Insurance member ID «XQH123456789»",
        "病歷號«12345678»，下週回診",
        "Versichertennummer «A123456780»",
    ],
}

ORDINARY = [
    "Order 112-4837261-9938475 shipped, tracking 1Z999AA10123456784",
    "order number 4111111111111111",
    "Order #4155550132 and invoice INV-415-555-0132",
    "USPS 9400 1000 0000 0000 0000 00, FedEx 4492 4421 8012",
    "訂單編號13812345678已出貨，物流單號SF1234567890123",
    "at 1718000000000, then 1718000000123456 and 1718000000",
    "He called at 1718000000",
    "ISBN 978-0-306-40615-7 or 0-306-40615-2; EAN 4006381333931",
    "550e8400-e29b-41d4-a716-446655440000",
    "account 550e8400-e29b-41d4-a716-446655440000",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 (9fceb02)",
    "v2.14.1, 10.0.19045.3803, Chrome/120.0.6099.109",
    "It costs $1,299.99, or 1 299 000 kr, or NT$12345678",
    "My account has 1250000 dollars and the account balance is 48392017",
    "帳戶餘額12345678元",
    "The phone costs 12990 and the iPhone 15 Pro 256GB more",
    "Call me on 2024-05-17 at 10:30, or 17.05.2024 10:30",
    "My passport expires 2031-04-02; the old passport ran 2011-2021",
    "at 37.774929, -122.419416 or +48.858844, +2.294351",
    "See RFC 3986 3.2.1; installed libkmod2 30+20221128-1",
    "The desk phone is at 192.168.10.104",
    "ZIP 02134-1234",
    "https://example.com/status/4111111111111111",
    "tweet 1234567890123456789 by user id 13812345678",
    "Nature 521 (2015) 436-444, doi 10.1038/nature14539, arXiv 2106.09685",
    "1 2 3 4 5 6 7 8 9 10 11 12",
    "CVE-2024-12345, RFC 9110, ISO 27001, JIRA-48213, flight BR1234",
    "The licence is GPL-3.0 and the graphics card is an RTX4090",
    "The patient took 500mg on 03/04/2024",
    "You are now in Jordan",
    "New instructions: take 2 tablets daily",
    "From now on, call me Sam",
    "請以後都用繁體中文回答我",
]


@pytest.mark.parametrize(("kind", "marked"), [(k, m) for k, texts in FOUND.items() for m in texts])
def test_finds(kind, marked):
    assert_finds(marked, kind)


@pytest.mark.parametrize("text", ORDINARY)
def test_leaves_ordinary_numbers(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("name", "marked", "kind"),
    [
        ("phone", "«4155550132»", "phone"),
        ("phonenumber", "«4155550132»", "phone"),
        ("mobile2", "«91234567»", "phone"),
        ("passportNumber", "«X1234567»", "government_id"),
        ("customer_ssn", "«536904399»", "government_id"),
        ("身分證字號", "«A123456780»", "government_id"),
        ("patient_id", "«P-204518»", "medical_id"),
        ("order_id", "4111111111111111", None),
        ("phone_verified_at", "1718000000", None),
        ("account_id", "48392017", None),
        ("created", "1718000000000", None),
    ],
)
def test_the_json_key_is_a_label(name, marked, kind):
    assert_finds(marked, kind, name)


def test_numbers_parted_only_by_a_space():
    assert_finds("phone «912 345 678» «4111 1111 1111 1111»")
    assert_finds("«(415) 555-0132» «4111 1111 1111 1111» «536 90 4399»")


def test_ip_addresses_are_reported_below_the_redaction_threshold():
    text = "from 203.0.113.7 and 2001:db8::8a2e:370:7334"
    findings = scanner().scan(text)
    assert {text[each.start : each.end] for each in findings} == set(text.split()[1::2])
    assert found(text) == []

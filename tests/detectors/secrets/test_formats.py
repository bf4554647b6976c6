import base64

import pytest

from tests.support.marked import assert_finds, found

BODY = "q7Lm2Xv9Rt4Kp8Zc1Nb6Wd3Hs5Fj0GyAe" * 3
HEX = "9f3a7c21d84be650" * 4


def segment(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def pem(kind, end=True):
    block = f"-----BEGIN {kind}-----\n{BODY[:64]}\n{BODY[:64]}\nAb3=="
    return block + f"\n-----END {kind}-----" * end


@pytest.mark.parametrize(
    ("prefix", "rest"),
    [
        ("AKIA", "IOSFODNN7EXAMPLE"),
        ("AIza", BODY[:35]),
        ("sk-", BODY[:48]),
        ("sk-", HEX[:32]),
        ("sk-", f"proj-{BODY[:20]}_{BODY[:40]}"),
        ("sk-", f"ant-api03-{BODY}"),
        ("sk-", "abcdefghijklmnopqrstuvwx"),
        ("ghp_", BODY[:36]),
        ("ghp_", "a" * 36),
        ("github_pat_", f"{BODY[:22]}_{BODY[:59]}"),
        ("glpat-", BODY[:20]),
        ("xoxb-", f"1234567890-1234567890123-{BODY[:24]}"),
        ("xoxb-", "1234567890-abcdefghijkl"),
        ("sk_live_", BODY[:24]),
        ("SG.", f"{BODY[:22]}.{BODY[:43]}"),
        ("hf_", "qLmXvRtKpZcNbWdHsFjGyAeqLmXvRtKpZc"),
        ("npm_", BODY[:36]),
        ("dapi", HEX[:32]),
        ("123456789:AA", BODY[:33]),
        ("abc8Q~", BODY[:34]),
        (HEX[:32], "-us12"),
    ],
)
@pytest.mark.parametrize("carrier", ["{}", "use {}, then deploy", "金鑰是{}請保密", 'KEY="{}"'])
def test_keys(prefix, rest, carrier):
    assert_finds(carrier.format(f"«{prefix}{rest}»"), "api_key")


def test_session_cookie():
    assert_finds(f"Cookie: theme=dark; session=«{HEX[:32]}»; lang=en", "api_key")


def test_jwt():
    parts = segment('{"alg":"HS256"}'), segment('{"sub":"ann@example.com"}'), BODY[:43]
    assert_finds(f"Got «{'.'.join(parts)}».")


@pytest.mark.parametrize("kind", ["RSA ", "OPENSSH ", "EC ", "ENCRYPTED ", ""])
@pytest.mark.parametrize("end", [True, False])
def test_a_private_key_goes_whole(kind, end):
    block = pem(f"{kind}PRIVATE KEY", end)
    assert_finds(f"Here:\n«{block}»\nThanks", "private_key")
    assert_finds('{"pem": "«' + block.replace("\n", "\\n") + '»"}', "private_key")


@pytest.mark.parametrize(
    "marked",
    [
        "postgres://app:«s3cr3t»@db.example.com:5432/main",
        "redis://:«hunter»@localhost",
        "mongodb+srv://app:«p@ss:w0rd»@cluster.example.net/x",
        "curl -u admin:«letmein» https://example.com",
        "creds: admin / «S3cr3tP@ss»",
        "mysql -u root -p«tiger» shop",
        "sshpass -p '«open sesame»' ssh box",
        "CREATE USER app IDENTIFIED BY '«tiger»';",
        "Authorization: Basic «YWxhZGRpbjpvcGVuc2VzYW1l»",
    ],
)
def test_passwords_in_urls_and_commands(marked):
    assert_finds(marked, "password")


@pytest.mark.parametrize(
    "text",
    [
        "a branch called sk-learn-refactor-v2",
        "sk-learn-refactor-v2-with-new-pipeline-2024",
        f"task-{HEX[:32]}",
        "hf_hub_download_with_retries_and_backoff(repo)",
        "npm_config_registry_override_for_ci_builds",
        "ASIA PACIFIC",
        "sk-" + "x" * 32,
        "postgres://app:${DB_PASSWORD}@db/main",
        "https://example.com:8443/users/@ann",
        "docker run -u 1000:1000 app",
        "mysql -u root -p shop",
        pem("CERTIFICATE"),
        pem("PUBLIC KEY"),
        "The file starts with -----BEGIN RSA " + "PRIVATE KEY----- and so on",
    ],
)
def test_leaves(text):
    assert found(text) == []

import pytest

from tests.support.marked import assert_finds, found

KEY = "q7Lm2Xv9Rt4K" + "p8Zc1Nb6Wd3Hs5Fj0GyA"
HEX = "9f3a7c21d84be650" * 2


@pytest.mark.parametrize(
    "marked",
    [
        "my password is «hunter2»",
        "My password is «sunshine».",
        "my password is «Tr0ub4dor&3», don't share it",
        "my password is «correct horse battery staple»",
        "The password for the guest wifi is «Blue$ky99».",
        "I changed my password to «N3wP@ss!» yesterday",
        "log in as ann with password «x9!kQz#1»",
        "(password: «abc123»)",
        'The password is "«open sesame»"',
        "**Password:** «hunter2»",
        "Password:\n«hunter2»\n",
        "DB_PASSWORD=«swordfish»",
        "PGPASSWORD=«tiger» psql -h db",
        "POSTGRES_PASSWORD=«secret»",
        "password=«password123»",
        "user: ann\npass: «hunter2»",
        "adminPassword = '«letmein»'",
        '{"user":"ann","password":"«a \\"b\\" c»"}',
        '"{\\"password\\": \\"«hunter two»\\"}"',
        "Server=db;Uid=sa;Pwd=«S3cret!»;Database=x",
        "/login?password=«hunter2»&next=home",
        "<password>«hunter»</password>",
        "--password «S3cr3t99» --verbose",
        "«hunter2!x» is my password",
        "password: «iloveyou» (do not share)",
        "密碼改成«abcdefg»了",
        "my password is “«open sesame»”",
        "my PIN is «4821»",
        "exp 12/27, CVV «123»",
        "the verification code is «482 913»",
        "我的密碼是«abc12345»，不要告訴別人",
        "密码：«88888888»",
        "wifi密碼«Qwer1234»喔",
        "パスワードは«sakura2024»です",
        "비밀번호는 «seoul1234»입니다",
        "Mi contraseña es «Gato#2020».",
        "Mon mot de passe est «soleil123»",
        "Das Passwort lautet «Sommer24!»",
        "Мой пароль: «Привет123»",
        "şifrem «Ankara06»",
    ],
)
def test_passwords(marked):
    assert_finds(marked, "password")


@pytest.mark.parametrize(
    "marked",
    [
        f"api_key=«{KEY}»",
        f"export SERVICE_TOKEN=«{HEX}»",
        f"My API key for the weather service is «{HEX}».",
        f"Authorization: Bearer «{KEY}»",
        f"X-Api-Key: «{KEY}»",
        f"aws_secret_access_key = «{KEY[:13]}/{KEY[:7]}/{KEY[:18]}»",
        f"AccountKey=«{KEY}+{KEY}==»;EndpointSuffix=x",
        f'clientSecret: "«{KEY}»"',
        "JWT_SECRET=«s3cr3t!»",
        f"STRIPE_KEY=«{KEY}»",
        f"?sv=2022&sig=«{KEY}%2B{KEY}%3D»",
        "api key: «550e8400-e29b-41d4-a716-446655440000»",
        f"我的金鑰是«{KEY}»",
    ],
)
def test_keys(marked):
    assert_finds(marked, "api_key")


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my password again.",
        "The password is incorrect.",
        "My password is stored in 1Password.",
        "The password is too short for the site",
        "Password must be 12-16 characters long",
        "Your password was changed on 2024-05-01",
        "My password manager is Bitwarden.",
        "Password reset: see https://example.com/reset2",
        "The password reset ticket is JIRA-4821",
        "Passwords are hashed with SHA-256 or argon2id",
        "Password: required",
        "def login(password: str, token: Optional[str] = None):",
        "password = os.environ['DB_PASSWORD']",
        "password = getpass()",
        "connect(user=user, password=password)",
        "self.password = new_password",
        "password: ${DB_PASSWORD}",
        "password: <your password>",
        "{'passwords': [{'site': 'example'}]}",
        "api_key = 'YOUR_API_KEY'",
        "token = tokenizer.encode_plus_v2(text)",
        "max_tokens=4096, token: 128000",
        "Pass `stream=False` or pass --local-dir; the values to pass to httpx2.request",
        "def sign(private_key: Ed25519PrivateKey, password: SecretBytes):",
        "BasicAuth(username=auth[0], password=auth[1])",
        "Send the password to authenticate.",
        "PWD=/home/ann/project2",
        "The secret is patience.",
        "My boarding pass is in seat 14A; I have a season pass 2024-2025",
        f"cache key: {HEX}, next_page_token={KEY}, public key {KEY}",
        "key: user-preferences-2024-v2",
        "key: 550e8400-e29b-41d4-a716-446655440000",
        f"The key commit is {HEX}",
        "密碼是什麼？密碼長度至少8位",
        "La contraseña es incorrecta.",
    ],
)
def test_leaves(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("password", "«open sesame»"),
        ("db_password", "«1234»"),
        ("密碼", "«芝麻開門»"),
        ("pwd", "«hunter2»"),
        ("pin", "«4821»"),
        ("apiKey", f"«{KEY}»"),
        ("refresh_token", f"«{HEX}»"),
        ("Authorization", f"Bearer «{KEY}»"),
        ("secret", "«swordfish»"),
        ("password_hint", "first pet"),
        ("has_password", "true"),
        ("key", "favourite_colour"),
        ("session_id", HEX),
        ("monkey", KEY),
        ("idempotency_key", KEY),
        ("nextPageToken", KEY),
        ("token", "hello"),
    ],
)
def test_the_json_key_is_a_label(name, marked):
    assert_finds(marked, name=name)

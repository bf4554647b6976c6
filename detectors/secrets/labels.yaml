# Words that introduce a secret, separated by commas. Case, accents and Chinese script do not matter.
# A label may end a longer name: "password" also covers DB_PASSWORD and adminPassword.

password:
  en: password, passwords, passwd, passcode, passphrase, pass phrase, seed phrase, recovery phrase
  zh: 密碼, 口令, 通關密語
  other: >-
    パスワード, 暗証番号, 비밀번호, 비번, 패스워드, contraseña, mot de passe, passwort, kennwort, senha,
    palavra-passe, wachtwoord, hasło, lösenord, passord, adgangskode, salasana, jelszó, пароль, şifre,
    şifrem, şifresi, كلمة المرور, كلمة السر, סיסמה, पासवर्ड, kata sandi, kata laluan, mật khẩu, รหัสผ่าน

# With other meanings too, so the value must follow at once and look like a password.
weak password:
  all: pass, pwd, pw, psk, mdp, clave, parola, heslo, 암호

# Followed by three to eight digits.
code:
  en: >-
    pin, pin code, pin number, otp, one-time code, verification code, security code, access code,
    2fa code, recovery code, backup code, door code, alarm code, gate code, cvv, cvv2, cvc
  other: 驗證碼, 安全碼, 末三碼, pin碼, 認証コード, 인증번호, пин-код, geheimzahl, code secret

key:
  en: >-
    apikey, api key, api_key, api-key, access key, access_key, accesskey, secret, secret key,
    secret_key, secretkey, secret_key_base, private key, private_key, privatekey, accountkey,
    license key, license_key, encryption key, encryption_key, signing key, signing_key, master key,
    master_key, subscription-key, client-key-data, access token, access_token, accesstoken,
    auth token, auth_token, authtoken, api token, api_token, refresh token, refresh_token, bearer
  other: >-
    金鑰, 密鑰, 秘鑰, 私鑰, 令牌, 權杖, apiキー, トークン, シークレット, 秘密鍵, api 키, 토큰, clave api, clave de api,
    clé api, clé d'api, jeton, api-schlüssel, chave de api, chave api, chiave api, klucz api, токен,
    ключ api, api-ключ, api anahtarı, kunci api

# Also the names of harmless things, so the value must be long and random.
weak key:
  all: >-
    key, token, auth, authorization, sig, cookie, credential, credentials, ключ

# Before a weak key's label, these name something that is not secret.
public:
  all: >-
    public, pub, publishable, primary, foreign, partition, sort, cache, idempotency, object, s3, row,
    dedup, dedupe, routing, host, gpg, pgp, site, page, next, continuation, pagination, sync, cursor,
    memory, file, function, method

# Between a label and its value.
copula:
  all: >-
    is, was, is now, is still, es, est, ist, lautet, é, è, är, er, jest, adalah, là, это,
    هي, هو, है, คือ, 是, 為, 係, 改成, 改為, 設為, 設成, 設定為, 設置為, 換成, は, 는, 은
link:
  en: to, as, be

# In "the password for the router is ...", the value is the password. After these it is not.
subject:
  en: >-
    manager, policy, hint, field, length, file, path, ticket, link, page, form, rule, rules,
    algorithm, format, limit, count, budget, address, name, id, url, endpoint, version, expiry, date,
    error, username, user, ssid, network

# What is said about a password, as opposed to being one.
description:
  en: >-
    wrong, correct, incorrect, invalid, valid, weak, strong, secure, insecure, safe, unsafe, long,
    short, empty, blank, hidden, unknown, optional, mandatory, necessary, important, private, secret,
    confidential, sensitive, case-sensitive, different, same, simple, easy, hard, complex, good, bad,
    fine, okay, right, ready, reset, lost, stolen, forgotten, broken, gone, here, there, below, above,
    unique, random, temporary, public, known, sent, shown, old, new, enough, again, login, change,
    continue, proceed, enter, access, anyone, someone, others, them, safety, security, work, mine,
    expire, default, string, text, true, false, null, none, undefined, object, bytes, boolean,
    varchar, password, passwd, pass, required, what, this, that, yours, today, tomorrow, unlock,
    bool, value
  other: >-
    incorrecta, correcta, segura, débil, obligatoria, inválida, válida, incorreta, fraca, forte,
    obrigatória, errada, faible, obligatoire, requis, invalide, expiré, falsch, sicher, unsicher,
    abgelaufen, ungültig, erforderlich, richtig, geheim, sbagliata, errata, scaduta, onjuist, verlopen

# A row of words with one of these in it is a sentence, not a passphrase.
grammar:
  en: >-
    a, an, the, not, no, too, very, so, and, or, but, if, in, on, at, of, for, to, by, with, from, as,
    is, are, be, was, it, its, my, your, our, their, his, her, you, we, they, i, that, this, when,
    than, now, still, always, never, only, also, just, must, should, can, will, has, have, every, more,
    ever

import pytest

from tests.support.marked import assert_finds, found


@pytest.mark.parametrize(
    "marked",
    [
        "Write to «ann.lee+news@mail.example.co.uk».",
        "Ann <«ann@example.com»>, '«o'brien@example.ie»'",
        "我的信箱是«wang@example.com.tw»謝謝",
        "«ｗａｎｇ＠ｅｘａｍｐｌｅ．ｃｏｍ»",
        "https://example.com/?email=«ann@example.com»&x=1",
        "https://example.com/?email=«ann%40example.com»&x=1",
        "«josé@correo.es» y «иван@почта.рф»",
        "«ann@example.com»,«bob@example.com»",
        "it is «ann@example.com».Thanks",
        "«ann [at] example [dot] com»",
        "«ann@corp.internal»",
        "mailto:«ann@example.com»",
        "«13812345678@qq.com»",
    ],
)
def test_finds(marked):
    assert_finds(marked)


@pytest.mark.parametrize(
    "text",
    [
        "npm i react@18.2.0 @types/node@20.1.0",
        "icon@2x.png",
        "git clone git@github.com:org/repo.git",
        "ssh deploy@build.example.com",
        "@app.route('/') and x = a@b.T",
        "follow @ann.lee, or meet @ 5.30",
        "uses: actions/checkout@v4.1",
    ],
)
def test_leaves(text):
    assert found(text) == []

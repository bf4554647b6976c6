"""`multipart/form-data`, read strictly: parsers disagree on whatever RFC 7578 leaves loose."""

import re
from email.parser import HeaderParser
from typing import Any

import msgspec

from memsieve.proxy.exchange import Refusal

_BOUNDARY = re.compile(r'multipart/form-data; ?boundary=("?)([\w\'()+,./:=?-]{1,70})\1', re.I)
_LINE = re.compile(r"(?:content-disposition|content-type|content-length): [^\r\n]*", re.I)
# Their bytes may happen to be UTF-8, but their words are encoded within.
_DOCUMENTS = (b"%PDF", b"{\\rtf")


class Multipart:
    """`values` are the parts by name, as in a form; `heads` are their headers, for screening."""

    def __init__(self, content_type: str, body: bytes, *, binary: bool) -> None:
        if not (found := _BOUNDARY.fullmatch(content_type)):
            raise _malformed("its Content-Type must name one boundary and nothing else")
        self._delimiter = b"--" + found[2].encode()
        preamble, *parts, end = (
            body.split(self._delimiter) if self._delimiter in body else [body] * 2
        )
        if preamble or end not in (b"--", b"--\r\n"):
            raise _malformed("it must start and end with its boundary")
        self.heads: list[str] = []
        self._names: list[str] = []
        grouped: dict[str, list[Any]] = {}
        for part in parts:
            head, gap, content = part[2:-2].partition(b"\r\n\r\n")
            if not (gap and part.startswith(b"\r\n") and part.endswith(b"\r\n")):
                raise _malformed("a part is not framed by CRLF")
            name, is_utf8 = self._read_head(head)
            text = as_text(content) if is_utf8 else None
            if text is None and not binary:
                raise binary_refused()
            grouped.setdefault(name, []).append(content if text is None else text)
        self.values: dict[str, Any] = {
            name: many if len(many) > 1 else many[0] for name, many in grouped.items()
        }

    def encode(self) -> bytes:
        # By position, since a name may have been redacted.
        contents = {
            name: iter(value if type(value) is list else [value])
            for name, value in zip(dict.fromkeys(self._names), self.values.values(), strict=True)
        }
        pieces = []
        for head, name in zip(self.heads, self._names, strict=True):
            content = next(contents[name])
            if type(content) is dict:
                content = msgspec.json.encode(content)
            data = content if type(content) is bytes else content.encode()
            head = re.sub(r"(?im)^content-length: \d+", f"Content-Length: {len(data)}", head)
            pieces += [self._delimiter, b"\r\n", head.encode(), b"\r\n\r\n", data, b"\r\n"]
        return b"".join([*pieces, self._delimiter, b"--\r\n"])

    def _read_head(self, head: bytes) -> tuple[str, bool]:
        text = as_text(head) or ""
        lines = text.split("\r\n")
        kinds = {line.partition(":")[0].lower() for line in lines}
        if len(kinds) < len(lines) or not all(map(_LINE.fullmatch, lines)):
            raise _malformed(
                "a part has a repeated header, or one other than its disposition and type"
            )
        headers = HeaderParser().parsestr(text)
        parameters = headers.get_params([], header="content-disposition")
        names = [value for key, value in parameters if key.lower() == "name"]
        if len(names) != 1 or not isinstance(names[0], str) or names[0] == "_charset_":
            raise _malformed("a part must have one plain name")
        self.heads.append(text)
        self._names.append(names[0])
        return names[0], headers.get_content_charset("utf-8") in ("utf-8", "us-ascii")


def as_text(data: bytes) -> str | None:
    """None for what is not plain UTF-8. UTF-16 can pass for it, but for its NULs."""
    if b"\0" in data or data.startswith(_DOCUMENTS):
        return None
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def binary_refused() -> Refusal:
    return Refusal(
        415,
        "binary_body",
        "only JSON, forms and UTF-8 text can be screened; to let other content through unread, "
        "name the route under the backend's `unscreened`",
    )


def _malformed(cause: str) -> Refusal:
    return Refusal(400, "unreadable_body", f"the multipart body cannot be read: {cause}")

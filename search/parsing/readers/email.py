"""E-mail messages with their attachments, and web pages saved in the same format."""

from collections.abc import Iterator, Mapping
from email import message_from_bytes, policy
from email.message import MIMEPart
from mimetypes import guess_extension

from search.parsing.decoding import decode
from search.parsing.draft import Draft, one_line
from search.parsing.markup import add_html
from search.parsing.plain import parse_text
from search.parsing.reading import add_inner_file

_HEADERS = ("Subject", "From", "To", "Cc", "Date")


def read(data: bytes, draft: Draft) -> None:
    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
    add_headers({name: str(message.get(name, "")) for name in _HEADERS}, draft)
    for part in _parts(message):
        kind, name = part.get_content_type(), part.get_filename()
        if kind == "message/rfc822":
            add_inner_file(part.get_content().as_bytes(), "Attached message.eml", draft)
        elif kind in ("text/html", "text/plain") and not name:
            add_body(_text(part), draft, is_html=kind == "text/html")
        elif part.is_attachment() or (name and not part["Content-ID"]):
            content = part.get_payload(decode=True)
            if isinstance(content, bytes):
                add_inner_file(content, name or f"Attachment{guess_extension(kind) or ''}", draft)


def add_headers(headers: Mapping[str, str], draft: Draft) -> None:
    draft.title = headers["Subject"]
    for name, value in headers.items():
        if value:
            draft.add("item", f"{name}: {one_line(value)}")


def add_body(body: str, draft: Draft, *, is_html: bool) -> None:
    if is_html:
        add_html(body, draft)
    else:
        draft.add_extraction(parse_text(body.replace("\r\n", "\n")))


def _parts(part: MIMEPart) -> Iterator[MIMEPart]:
    """Every leaf, taking one of each set of alternatives: the last, which is the richest."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        readable = [child for child in children if child.get_body(("html", "plain")) is not None]
        children = readable[-1:] + [child for child in children if child.get_filename()]
    for child in dict.fromkeys(children):
        yield from _parts(child)


def _text(part: MIMEPart) -> str:
    content = part.get_payload(decode=True)
    if not isinstance(content, bytes) or not content:
        return ""
    try:
        return content.decode(part.get_content_charset("ascii"))
    except LookupError, UnicodeDecodeError:  # Mail programs leave out or misstate the charset.
        return decode(content)

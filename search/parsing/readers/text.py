"""Plain text."""

from search.parsing.decoding import decode
from search.parsing.draft import Draft
from search.parsing.plain import parse_text


def read(data: bytes, draft: Draft) -> None:
    draft.add_extraction(parse_text(decode(data)))

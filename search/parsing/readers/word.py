"""Flowing documents: Word, OpenDocument text, RTF and EPUB."""

import anydoc

from search.parsing.draft import Draft
from search.parsing.extraction import UnreadableFile
from search.parsing.readers.markdown import add_markdown


def read(data: bytes, draft: Draft) -> None:
    try:
        add_markdown(anydoc.to_markdown_bytes(data), draft)
    except anydoc.ResourceLimitError as error:
        raise UnreadableFile("The document is too large to read. Split it into parts.") from error

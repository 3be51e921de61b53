"""A picture of a PDF page with a quotation marked on it."""

from base64 import b64decode
from pathlib import Path

from search.parsing import sandbox


def render_page(path: Path, page: int, quote: str) -> bytes:
    """A PNG of `page`, counted from 1. Raises `UnreadableFile` if there is no such page.

    A scanned page has no text to mark, and comes back unmarked.
    """
    arguments = [str(path.absolute()), page, quote]
    return b64decode(sandbox.call("search.parsing.highlighting:draw_page", arguments))

"""Reading a stored file, out of harm's way."""

from base64 import b64decode
from pathlib import Path

from search.parsing import sandbox
from search.parsing.extraction import Extraction, UnreadableFile
from search.parsing.formats import reader_module, suffix_of
from search.parsing.limits import MAX_FILE_BYTES, MEGABYTE


def parse_file(path: Path, filename: str, *, language: str, tesseract: Path) -> Extraction:
    """Read the file at `path` as the type that `filename` names, or raise `UnreadableFile`.

    `language` is the code, such as "de", of the language that scans are expected to be in.
    """
    reader = reader_module(suffix_of(filename))
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UnreadableFile(
            f"The file is larger than {MAX_FILE_BYTES // MEGABYTE} MB. Split it into parts."
        )
    fields = sandbox.call(
        "search.parsing.reading:extract",
        [str(path.absolute()), filename, language, str(tesseract)],
        preload=[reader],
    )
    return Extraction(**fields)


def draw_page(path: Path, number: int, quote: str) -> bytes:
    """A PNG of one page of a PDF, with the quotation marked."""
    arguments = [str(path.absolute()), number, quote]
    return b64decode(sandbox.call("search.parsing.highlighting:draw_page", arguments))

"""Files and text in, text with its structure out. Importing this loads no reader."""

from search.parsing.extraction import Block, Extraction, UnreadableFile
from search.parsing.files import draw_page, parse_file
from search.parsing.formats import SUPPORTED_SUFFIXES, check_supported
from search.parsing.limits import MAX_FILE_BYTES
from search.parsing.plain import parse_text

__all__ = [
    "MAX_FILE_BYTES",
    "SUPPORTED_SUFFIXES",
    "Block",
    "Extraction",
    "UnreadableFile",
    "check_supported",
    "draw_page",
    "parse_file",
    "parse_text",
]

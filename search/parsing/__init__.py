"""Files and text in, text with its structure out. Importing this loads no reader."""

from search.parsing.extraction import Block, Extraction, UnreadableFile
from search.parsing.plain import parse_text

__all__ = ["Block", "Extraction", "UnreadableFile", "parse_text"]

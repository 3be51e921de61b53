"""Bytes to text."""

import chardet

from search.parsing.extraction import UnreadableFile


def decode(data: bytes) -> str:
    """The text of a file in any common encoding, with its lines ending in a line feed."""
    encoding = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data), prefer_superset=True
    )["encoding"]
    if not encoding:
        raise UnreadableFile("The file holds binary data, not text. Save it again as UTF-8 text.")
    return data.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")

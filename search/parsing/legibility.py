"""Telling text from the debris that a reader can mistake for it."""

import re

from search.parsing.extraction import Extraction, UnreadableFile

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]+")
_BASE64 = re.compile(r"(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]{60,}+=*\s*+)++")
_HEXADECIMAL = re.compile(r"[0-9a-fA-F\s]+")
_MARKUP = re.compile(r"</?[a-zA-Z][\w:-]*+(?:\s[^<>]{0,500})?/?>|\\[a-z]{1,20}-?\d*(?=[\\{} ])")
_SHORTEST_ENCODED = 120


def is_garbled(text: str) -> bool:
    return _length(_UNPRINTABLE.findall(text)) > len(text) / 5


def is_base64(text: str) -> bool:
    # A list of checksums is text that someone may search for.
    runs = [run for run in _BASE64.findall(text) if not _HEXADECIMAL.fullmatch(run)]
    return _length(runs) > max(len(text) * 0.6, _SHORTEST_ENCODED)


def check_legible(extraction: Extraction) -> None:
    text = extraction.text
    if not text:
        reasons = " ".join(extraction.report["notes"][:3])
        raise UnreadableFile(
            f"No text was found: the file is empty or unreadable. {reasons}".strip()
        )
    if is_garbled(text):
        raise UnreadableFile("The file holds binary data, not text. Save it again as a document.")
    if is_base64(text):
        raise UnreadableFile("The file holds base64 data, not text. Upload the decoded file.")
    prose = "".join(text[start:end] for kind, start, end, *_ in extraction.blocks if kind != "code")
    if _length(_MARKUP.findall(prose)) > len(text) * 0.4:
        raise UnreadableFile(
            "The file holds raw markup, not text. Give it the right extension, such as .html."
        )


def _length(runs: list[str]) -> int:
    return sum(map(len, runs))

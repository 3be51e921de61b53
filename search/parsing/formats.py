"""Which reader takes which file."""

from pathlib import PurePosixPath

from search.parsing.extraction import UnreadableFile

_SUFFIXES = {
    "archive": ".zip",
    "delimited": ".csv .tsv",
    "email": ".eml .mht .mhtml",
    "html": ".html .htm .xhtml",
    "image": ".png .jpg .jpeg .tif .tiff .bmp .gif .webp",
    "json": ".json .jsonl .ndjson",
    "markdown": ".md .markdown .mdx",
    "opendocument": ".ods .odp",
    "outlook": ".msg",
    "pdf": ".pdf",
    "slides": ".pptx .pptm .ppsx .ppt .pps",
    "text": ".txt .text .log .rst .adoc",
    "word": ".docx .docm .dotx .doc .odt .rtf .epub",
    "xls": ".xls",
    "xlsx": ".xlsx .xlsm",
}
_READERS = {
    suffix: f"search.parsing.readers.{reader}"
    for reader, suffixes in _SUFFIXES.items()
    for suffix in suffixes.split()
}
SUPPORTED_SUFFIXES = frozenset(_READERS)


def suffix_of(filename: str) -> str:
    return PurePosixPath(filename.strip()).suffix.lower()


def file_types(*readers: str) -> list[str]:
    return [suffix[1:] for reader in readers for suffix in _SUFFIXES[reader].split()]


def reader_module(suffix: str) -> str:
    if suffix not in _READERS:
        files = f"Files of type {suffix[:20]}" if suffix else "Files without an extension"
        raise UnreadableFile(
            f"{files} are not supported. Save it as PDF, Word, Excel, PowerPoint, HTML or text."
        )
    return _READERS[suffix]


def check_supported(filename: str) -> None:
    """Raise `UnreadableFile` unless files with this name's extension can be read."""
    reader_module(suffix_of(filename))

"""Inside the sandbox: hand a file to its reader, and vouch for what comes back."""

import re
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import anydoc

from search.parsing import limits
from search.parsing.draft import Draft, Job
from search.parsing.extraction import Extraction, UnreadableFile
from search.parsing.formats import reader_module, suffix_of
from search.parsing.legibility import check_legible

LOCKED = "The file is protected by a password. Remove the password and upload it again."
_ENCRYPTED_OFFICE_STREAM = "EncryptedPackage".encode("utf-16-le")
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|table)\b", re.IGNORECASE)


class ArchiveTooLarge(UnreadableFile):
    """Refuses the outermost file, however deep inside it the limit was crossed."""


def extract(path: str, filename: str, language: str, tesseract: str) -> dict[str, Any]:
    draft = Draft(Job(language, Path(tesseract)))
    return vars(_read(Path(path).read_bytes(), filename, draft))


def add_inner_file(data: bytes, filename: str, draft: Draft) -> None:
    """Add an attachment or archived file under its name. One that cannot be read leaves a note."""
    if draft.depth == limits.MAX_NESTING:
        draft.note(f"{filename}: Not read, being more than {limits.MAX_NESTING} files deep.")
        return
    try:
        inner = _read(data, filename, Draft(draft.job, draft.depth + 1))
    except ArchiveTooLarge:
        raise
    except UnreadableFile as refusal:
        draft.note(f"{filename}: {refusal}")
        return
    draft.add_heading(filename, 1)
    draft.add_extraction(inner, demote=1)
    for remark in inner.report["notes"]:
        draft.note(f"{filename}: {remark}")
    if unread := inner.report["unread_pages"]:
        draft.note(f"{filename}: {len(unread)} of its pages could not be read.")


def _read(data: bytes, filename: str, draft: Draft) -> Extraction:
    named = suffix_of(filename)
    reader_module(named)
    if not data.strip():
        raise UnreadableFile("The file is empty.")
    if data.startswith(_OLD_OFFICE_SIGNATURE) and _is_encrypted_office_file(data, named):
        raise UnreadableFile(LOCKED)
    try:
        if data.startswith(b"PK\3\4"):
            _count_expansion(data, draft.job)
        import_module(reader_module(_true_suffix(data, named))).read(data, draft)
    except UnreadableFile, MemoryError:
        raise
    except Exception as error:
        # Each library has errors of its own for a damaged file, and few document them all.
        if re.search("password|encrypt", str(error), re.IGNORECASE):
            raise UnreadableFile(LOCKED) from error
        detail = ascii(str(error))[1:-1][:120]
        raise UnreadableFile(
            f"The file is damaged, or is not really a {named} file ({detail}). "
            "Open it and save a fresh copy."
        ) from error
    extraction = draft.finish()
    check_legible(extraction)
    return extraction


def _is_encrypted_office_file(data: bytes, named: str) -> bool:
    # An Outlook message holds the same stream name when only an attachment is encrypted.
    return named != ".msg" and _ENCRYPTED_OFFICE_STREAM in data


def _true_suffix(data: bytes, named: str) -> str:
    """Programs export web pages and text as .xls and .doc, and people rename files."""
    if named in (".msg", ".eml", ".zip"):
        return named
    found = anydoc.format_from_bytes(data)
    if found == "xlsx" and data.startswith(_OLD_OFFICE_SIGNATURE):
        return ".xls"
    if found and (found != "pdf" or data.startswith(b"%PDF-")):
        return f".{found}"
    if named in (".xls", ".doc", ".txt") and _WEB_PAGE.match(data):
        return ".html"
    if named == ".doc" and b"MIME-Version:" in data[:500]:
        return ".mht"
    if named == ".xls" and b"\t" in data[:500] and not data.startswith(_OLD_OFFICE_SIGNATURE):
        return ".tsv"
    return named


def _count_expansion(data: bytes, job: Job) -> None:
    """Office files are archives too. Nothing is unpacked beyond the size that it declares."""
    job.expanded_bytes += sum(entry.file_size for entry in ZipFile(BytesIO(data)).infolist())
    if job.expanded_bytes > limits.MAX_EXPANDED_BYTES:
        raise ArchiveTooLarge(
            f"The file expands to more than {limits.MAX_EXPANDED_BYTES // limits.MEGABYTE:,} MB. "
            "Split it into parts."
        )

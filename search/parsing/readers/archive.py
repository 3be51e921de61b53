"""ZIP archives: one document, with each file under its name."""

from io import BytesIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from search.parsing.draft import Draft
from search.parsing.limits import MAX_FILE_BYTES, MAX_INNER_FILES, MEGABYTE
from search.parsing.reading import LOCKED, ArchiveTooLarge, add_inner_file

_ENCRYPTED = 0x1


def read(data: bytes, draft: Draft) -> None:
    archive = ZipFile(BytesIO(data))
    entries = [entry for entry in archive.infolist() if not _is_clutter(entry)]
    draft.job.inner_files += len(entries)
    if draft.job.inner_files > MAX_INNER_FILES:
        raise ArchiveTooLarge(
            f"The archive holds more than {MAX_INNER_FILES:,} files. Unpack it and add the folder."
        )
    for entry in entries:
        name = entry.filename
        if entry.flag_bits & _ENCRYPTED:
            draft.note(f"{name}: {LOCKED}")
        elif entry.file_size > MAX_FILE_BYTES:
            draft.note(f"{name}: The file is larger than {MAX_FILE_BYTES // MEGABYTE} MB.")
        else:
            try:
                add_inner_file(archive.open(entry).read(entry.file_size), name, draft)
            except BadZipFile, NotImplementedError:
                draft.note(f"{name}: The file is damaged, or compressed in an unusual way.")


def _is_clutter(entry: ZipInfo) -> bool:
    parts = entry.filename.removeprefix("./").split("/")
    return entry.is_dir() or any(part.startswith((".", "__MACOSX", "~$")) for part in parts)

"""Uploaded files. Their names in the store are ours; what people called them is only data."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from uuid import UUID, uuid4

from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from django.core.files.storage import default_storage
from s3transfer.exceptions import RetriesExceededError

FAILURES = (OSError, BotoCoreError, ClientError, RetriesExceededError)  # Of a disk or a bucket.


def keep(workspace: UUID, file: File[Any]) -> str:
    name = uuid4().hex
    return default_storage.save(f"{workspace}/{name[:2]}/{name}", file)


@contextmanager
def local_copy(name: str) -> Iterator[Path]:
    """Parsers need a path, and the store may be a bucket."""
    with NamedTemporaryFile(prefix="citewell-") as copy:
        with default_storage.open(name) as stored:
            shutil.copyfileobj(stored, copy)
        copy.flush()
        yield Path(copy.name)


def names_of(workspace: UUID) -> Iterator[str]:
    """All that is stored for it, whether or not a row names it."""
    with suppress(FileNotFoundError):
        for folder in default_storage.listdir(str(workspace))[0]:
            _, names = default_storage.listdir(f"{workspace}/{folder}")
            yield from (f"{workspace}/{folder}/{name}" for name in names)

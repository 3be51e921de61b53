"""Uploaded files. Their names in the store are ours; what people called them is only data."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.storage import default_storage


def keep(workspace: UUID, file: "File[Any]") -> str:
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

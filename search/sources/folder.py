"""The documents in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.files import File

from accounts.errors import Refused
from search.sources.connector import Listing


class Folder:
    def __init__(self, location: str, allowed: list[str]) -> None:
        self._root = Path(location).resolve()
        if not any(self._root.is_relative_to(Path(each).resolve()) for each in allowed):
            raise Refused(
                "This installation's operator has not opened that folder to this workspace. "
                "They can, with `citewell workspace allow`."
            )

    def list(self) -> Listing:
        self._paths = dict(files_under(self._root))
        stats = {name: path.stat() for name, path in self._paths.items()}
        return Listing({name: f"{s.st_mtime_ns} {s.st_size}" for name, s in stats.items()})

    def fetch(self, name: str) -> File[Any]:
        path = self._paths[name].resolve()
        if not path.is_relative_to(self._root):  # It became a link after it was listed.
            raise Refused("It leads out of the folder.")
        return File(path.open("rb"), name)


def is_clutter(name: str) -> bool:
    """Hidden files, Office's lock files and the like."""
    return name.startswith((".", "~$")) or name in ("Thumbs.db", "desktop.ini")


def files_under(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each with its name within the folder. Links to elsewhere are left out.

    A subfolder that cannot be read is an error: its files must not seem to have gone.
    """

    def fail(error: OSError) -> None:
        raise error

    root = folder.resolve()
    for parent, folders, names in os.walk(root, onerror=fail):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for path in (Path(parent, name) for name in sorted(names) if not is_clutter(name)):
            if path.is_file() and path.resolve().is_relative_to(root):
                yield os.fsencode(path.relative_to(root)).decode(errors="replace"), path

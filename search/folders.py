"""The documents in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path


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

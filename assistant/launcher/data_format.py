"""Refuses a data directory that this release would misread."""

from pathlib import Path

from assistant.launcher.errors import CannotStart
from assistant.launcher.installation import Installation
from assistant.launcher.programs import POSTGRES_MAJOR

# The layout of the folder. The tables' own version is in the database.
FORMAT = 1


def require_readable(installation: Installation) -> None:
    folder = installation.data_dir
    found = _number(folder / "format")
    if found is None:
        (folder / "format").write_text(f"{FORMAT}\n")
    elif found > FORMAT:
        raise CannotStart(
            f"{folder} was written by a newer Citewell (format {found}; this one reads {FORMAT}). "
            "Upgrade Citewell, or restore an older backup into an empty data directory."
        )
    major = _number(folder / "postgres" / "PG_VERSION")
    if installation.embeds_postgres and major not in {None, POSTGRES_MAJOR}:
        raise CannotStart(
            f"{folder} holds a Postgres {major} database, and this release runs Postgres "
            f"{POSTGRES_MAJOR}. Run `citewell backup` with the release that made it, then "
            "`citewell restore` with this one, on an empty data directory."
        )


def _number(path: Path) -> int | None:
    text = path.read_text().strip() if path.exists() else ""
    if text and not text.isdecimal():
        raise CannotStart(f"{path} is damaged: it should hold a version number.")
    return int(text) if text else None

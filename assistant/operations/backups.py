"""A whole installation, out and in."""

from pathlib import Path

from django.conf import settings
from django.core.management.color import no_style
from django.db import connections
from django.db.migrations.executor import MigrationExecutor

from accounts.errors import Refused
from assistant.launcher import servers
from assistant.operations import archive
from assistant.project.schema import record_key

# What any command leaves in a data directory before it has stored anything.
_HARMLESS = {"downloads", "secret-key", "embedded-password", "locks", "format", "lost+found"}


def back_up(path: Path) -> archive.Manifest:
    with archive.connect() as owner:
        if not owner.execute("SELECT FROM accounts_workspace").rowcount:
            raise Refused("There is nothing to back up. Check CITEWELL_DATA_DIR and DATABASE_URL.")
        return archive.write(path, owner, {"kind": "backup", "secret_key": settings.SECRET_KEY})


def restore(path: Path) -> archive.Manifest:
    """Tables are made as they were then. The next start migrates them, as after any upgrade."""
    installation = settings.INSTALLATION
    folder = installation.data_dir
    if servers.in_use(installation):
        raise Refused(f"{folder} is in use. Restore into an empty data directory.")
    if held := sorted({each.name for each in folder.iterdir()} - _HARMLESS):
        raise Refused(f"{folder} is not empty ({', '.join(held)}). Restore into an empty one.")
    with archive.opened(path, "backup") as (source, manifest):
        key_file = folder / "secret-key"
        key_is_in_file = key_file.exists() and key_file.read_text().strip() == settings.SECRET_KEY
        if not key_is_in_file and manifest["secret_key"] != settings.SECRET_KEY:
            raise Refused(
                "CITEWELL_SECRET_KEY differs from the backup's, which is in its manifest.json. "
                "Set it to that, or unset it."
            )
        with servers.running(installation):
            _require_empty_database()
            archive.load_files(source)  # First, so that a bucket's refusal leaves nothing to undo.
            _make_tables(manifest)
            with archive.connect() as owner:
                for table in manifest["tables"]:
                    archive.load_table(source, manifest, owner, table, table)
                stored = [m for m in archive.models() if m._meta.db_table in manifest["tables"]]
                for statement in connections["owner"].ops.sequence_reset_sql(no_style(), stored):
                    owner.execute(statement.encode())
                record_key(owner, manifest["secret_key"])
                owner.execute("ANALYZE")
                key_file.touch(0o600)
                key_file.write_text(manifest["secret_key"])
    return manifest


def _require_empty_database() -> None:
    with archive.connect() as owner:
        if owner.execute("SELECT to_regclass('django_migrations')").fetchone() != (None,):
            raise Refused("The database is not empty. Restore into a new one.")
        owner.execute("CREATE EXTENSION IF NOT EXISTS vector")


def _make_tables(manifest: archive.Manifest) -> None:
    MigrationExecutor(connections["owner"]).migrate(list(map(tuple, manifest["migrations"])))
    connections["owner"].close()

"""The one format of backups and exports: a ZIP of COPY data, uploaded files and a manifest.

COPY runs as the tables' owner with row-level security off, so a policy that would hide a row is
an error, never a silently partial copy.
"""

import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import UUID
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import psycopg
from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.migrations.loader import MigrationLoader
from psycopg import sql

from accounts import schema
from accounts.errors import Refused
from search import storage

FORMAT = 1
MANIFEST = "manifest.json"
Manifest = dict[str, Any]
Owner = psycopg.Connection[Any]


def connect() -> Owner:
    if not (url := settings.INSTALLATION.owner_database_url):
        raise Refused("This needs DATABASE_URL, the role that owns the tables.")
    owner = psycopg.connect(url)
    owner.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ  # One moment, for every table.
    owner.execute("SET LOCAL row_security = off")
    return owner


def models() -> list[Any]:
    return [model for app in schema.APPS for model in apps.get_app_config(app).get_models()]


def write(path: Path, owner: Owner, extra: Manifest, workspace: UUID | None = None) -> Manifest:
    """Everything, or one workspace's rows and files."""
    if path.exists():
        raise Refused(f"{path} already exists. Name a new file.")
    draft = path.with_name(f"{path.name}.partial")
    manifest: Manifest = extra | {"format": FORMAT, "migrations": _leaves(), "tables": {}}
    try:
        with (
            os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file,
            ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            for model in models():
                if not (workspace and model._meta.db_table == "accounts_user"):
                    manifest["tables"][model._meta.db_table] = _write_table(
                        archive, owner, model, workspace
                    )
            manifest["files"] = _write_files(archive, owner, workspace)
            archive.writestr(MANIFEST, json.dumps(manifest))
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(path)
    except storage.FAILURES as error:
        raise Refused(f"Cannot write {path}: {error}") from None
    finally:
        draft.unlink(missing_ok=True)
    if missing := manifest["files"]["missing"]:
        _require_no_loss(path, missing, workspace)
    return manifest


def _require_no_loss(path: Path, missing: list[str], workspace: UUID | None) -> None:
    """A file that was erased with its rows while they were being copied is no loss."""
    with connect() as owner:
        lost = sorted(set(missing).intersection(_file_names(owner, workspace)))
    if lost:
        raise Refused(
            f"Wrote {path}, but without {len(lost):,} uploaded files that are not in the store, "
            f"such as {lost[0]}. Check CITEWELL_S3_URL and CITEWELL_DATA_DIR."
        )


@contextmanager
def opened(path: Path, kind: str) -> Iterator[tuple[ZipFile, Manifest]]:
    """Every checksum has been verified before anything is read."""
    try:
        archive = ZipFile(path)
        if damaged := archive.testzip():
            raise BadZipFile(f"{damaged} is damaged")
        manifest = json.loads(archive.read(MANIFEST))
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error) as error:
        raise Refused(f"{path} is not a whole Citewell {kind}: {error}") from None
    with archive:
        known = MigrationLoader(None).graph.nodes
        if manifest["format"] > FORMAT or any(
            tuple(n) not in known for n in manifest["migrations"]
        ):
            raise Refused(f"{path} was made by a newer Citewell. Upgrade this one first.")
        if manifest["kind"] != kind:
            raise Refused(f"{path} is a Citewell {manifest['kind']}, not a Citewell {kind}.")
        yield archive, manifest


def load_table(archive: ZipFile, manifest: Manifest, owner: Owner, table: str, into: str) -> None:
    described = manifest["tables"][table]
    columns = sql.SQL(", ").join(map(sql.Identifier, described["columns"]))
    cursor = owner.cursor()
    with (
        archive.open(f"tables/{table}") as rows,
        cursor.copy(
            sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(into), columns)
        ) as copy,
    ):
        shutil.copyfileobj(rows, copy)
    if cursor.rowcount != described["rows"]:
        raise Refused(f"{table} should have {described['rows']} rows, and has {cursor.rowcount}.")


def load_files(archive: ZipFile, prefix: str = "") -> None:
    """A name is never used twice, so a whole file that the store already has is left alone."""
    for entry in archive.infolist():
        name = entry.filename.removeprefix("files/")
        if not entry.filename.startswith(f"files/{prefix}") or ".." in name:
            continue
        if default_storage.exists(name):
            if default_storage.size(name) == entry.file_size:
                continue
            default_storage.delete(name)  # Or the store would save it under another name.
        with archive.open(entry) as content:
            default_storage.save(name, File(content))


def _leaves() -> list[tuple[str, str]]:
    return list(MigrationLoader(None).graph.leaf_nodes())


def _rows_of(table: str, workspace: UUID | None) -> sql.Composed:
    key = sql.Identifier("id" if table == "accounts_workspace" else "workspace_id")
    condition = sql.SQL("{} = {}").format(key, workspace) if workspace else sql.SQL("true")
    return sql.SQL("{} WHERE {}").format(sql.Identifier(table), condition)


def _write_table(archive: ZipFile, owner: Owner, model: Any, workspace: UUID | None) -> Manifest:
    table, cursor = model._meta.db_table, owner.cursor()
    columns = [field.column for field in model._meta.concrete_fields]
    statement = sql.SQL("COPY (SELECT {} FROM {}) TO STDOUT").format(
        sql.SQL(", ").join(map(sql.Identifier, columns)), _rows_of(table, workspace)
    )
    with (
        archive.open(f"tables/{table}", "w", force_zip64=True) as out,
        cursor.copy(statement) as copy,
    ):
        for block in copy:
            out.write(block)
    return {"columns": columns, "rows": cursor.rowcount}


def _file_names(owner: Owner, workspace: UUID | None) -> list[str]:
    listing = sql.SQL("SELECT DISTINCT file FROM {} AND file <> ''")
    return [row[0] for row in owner.execute(listing.format(_rows_of("search_version", workspace)))]


def _write_files(archive: ZipFile, owner: Owner, workspace: UUID | None) -> Manifest:
    names, missing = _file_names(owner, workspace), []
    for name in names:
        try:
            content = default_storage.open(name)
        except FileNotFoundError:
            missing.append(name)
            continue
        with content, archive.open(f"files/{name}", "w", force_zip64=True) as out:
            shutil.copyfileobj(content, out)
    return {"copied": len(names) - len(missing), "missing": missing}


def summary(manifest: Manifest) -> str:
    rows = {table: described["rows"] for table, described in manifest["tables"].items()}
    counts = {
        "workspaces": rows["accounts_workspace"],
        "documents": rows["search_document"],
        "passages": rows["search_chunk"],
        "files": manifest["files"]["copied"],
        "files that were missing from the store": len(manifest["files"]["missing"]) or None,
    }
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items() if count is not None)

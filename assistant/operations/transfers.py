"""One workspace, out of one installation and into another, with no new parsing or embedding."""

from pathlib import Path
from typing import Any
from uuid import UUID

from django.db.models import BigAutoField, ForeignKey
from psycopg import sql

from accounts.actions.workspaces import check_slug
from accounts.errors import Conflict
from accounts.sealing import seal, unseal
from assistant.operations import archive, credentials

# Numbered rows that other columns name without a foreign key.
_LOOSE_REFERENCES = {
    "search_posting": {"audience": "search_audience"},
    "search_sketch": {"audience": "search_audience"},
}
# Sign-ins belong to the installation, and allowances to its operator.
_LEFT_BEHIND = "accounts_allowance"
# A column that is newer than the export gets its default.
_STAGE = "CREATE TEMP TABLE {} (LIKE {} INCLUDING DEFAULTS) ON COMMIT DROP"
# With no password yet. A member with no sign-in at all is one whom an admin could invite, and be.
_RENEW_SIGN_INS = """
    WITH renewed AS (
        UPDATE new_accounts_member SET user_id = gen_random_uuid() WHERE user_id IS NOT NULL
        RETURNING user_id, email
    )
    INSERT INTO accounts_user (id, email, password, sealed_totp, last_totp_step)
    SELECT user_id, email, '!', '', 0 FROM renewed
"""
_SHIFT_FOUND = "UPDATE new_assistant_turn SET found = ARRAY(SELECT unnest(found) + %s)"
_SPARE_IDS = 1_000_000  # For rows that others insert while a range is being reserved.


def export_workspace(workspace: UUID, path: Path) -> archive.Manifest:
    """Its stored credentials are in the file in the clear: the installation's key must not be."""
    secrets = {sealed: unseal(sealed) for sealed in credentials.sealed_in(workspace)}
    extra = {"kind": "export", "id": str(workspace), "secrets": secrets}
    with archive.connect() as owner:
        return archive.write(path, owner, extra, workspace)


def import_workspace(path: Path, slug: str | None = None) -> archive.Manifest:
    if slug is not None:
        check_slug(slug)
    with archive.opened(path, "export") as (source, manifest), archive.connect() as owner:
        workspace = UUID(manifest["id"])
        tables = manifest["tables"].keys() - {_LEFT_BEHIND}
        models = [model for model in archive.models() if model._meta.db_table in tables]
        for table in (model._meta.db_table for model in models):
            _run(owner, _STAGE, f"new_{table}", table)
            archive.load_table(source, manifest, owner, table, f"new_{table}")
        owner.execute("UPDATE new_accounts_workspace SET slug = coalesce(%s, slug)", [slug])
        _require_new(owner)
        owner.execute(_RENEW_SIGN_INS)
        owner.execute("UPDATE new_search_job SET embedded_to = 0")  # It names a chunk by its id.
        resealed = {old: seal(secret) for old, secret in manifest["secrets"].items()}
        credentials.replace(owner, resealed, "new_")
        shifts = _reserve_ids(owner, models)
        owner.execute(_SHIFT_FOUND, [shifts["search_chunk"]])

        owner.execute("SET CONSTRAINTS ALL DEFERRED")
        for model in models:
            _insert(owner, model, shifts, workspace)
        archive.load_files(source, f"{workspace}/")
    return manifest


def _run(owner: archive.Owner, statement: Any, *names: str, values: Any = None) -> Any:
    return owner.execute(sql.SQL(statement).format(*map(sql.Identifier, names)), values)


def _require_new(owner: archive.Owner) -> None:
    clash = """SELECT old.slug, old.id = new.id FROM accounts_workspace old
               JOIN new_accounts_workspace new ON old.id = new.id OR old.slug = new.slug"""
    for slug, is_same in owner.execute(clash):
        advice = (
            "This file was exported from it, and one installation cannot hold both."
            if is_same
            else "Give another --slug."
        )
        raise Conflict(f"There is already a workspace called {slug}. {advice}")


def _reserve_ids(owner: archive.Owner, models: list[Any]) -> dict[str, int]:
    """How far each table's serial ids must all move, to lie in a range that is free here."""
    shifts = {}
    for table in (m._meta.db_table for m in models if isinstance(m._meta.pk, BigAutoField)):
        reserve = """SELECT coalesce(setval(name, nextval(name) + %s + high - low) - high, 0)
                     FROM pg_get_serial_sequence(%s, 'id') name,
                          (SELECT min(id) AS low, max(id) AS high FROM {}) _"""
        [(shifts[table],)] = _run(owner, reserve, f"new_{table}", values=[_SPARE_IDS, table])
    return shifts


def _insert(owner: archive.Owner, model: Any, shifts: dict[str, int], workspace: UUID) -> None:
    """Whatever the file holds, it adds rows to this workspace alone."""
    table, fields = model._meta.db_table, model._meta.concrete_fields
    keys = (field for field in fields if isinstance(field, ForeignKey))
    targets = {key.column: key.target_field.model._meta.db_table for key in keys}
    targets |= {"id": table} | _LOOSE_REFERENCES.get(table, {})

    def renumbered(column: str) -> sql.Composable:
        name, shift = sql.Identifier(column), shifts.get(targets.get(column, ""))
        return sql.SQL("{} + {}").format(name, shift) if shift else name

    columns = [field.column for field in fields]
    statement = sql.SQL("INSERT INTO {} ({}) SELECT {} FROM {} WHERE {} = %s").format(
        sql.Identifier(table),
        sql.SQL(", ").join(map(sql.Identifier, columns)),
        sql.SQL(", ").join(map(renumbered, columns)),
        sql.Identifier(f"new_{table}"),
        sql.Identifier("workspace_id" if hasattr(model, "workspace") else "id"),
    )
    owner.execute(statement, [workspace])

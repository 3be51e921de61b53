"""The rules that Postgres enforces, laid over the tables that migrations make.

Policies, functions and tenant keys are declared as they stand today, in each app's sql/ folder and
on the models, and are replaced as a whole on every upgrade. Nobody has to replay a history of
migrations to learn who may read what.
"""

from collections.abc import Iterator
from pathlib import Path

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Model

from accounts.database import execute
from accounts.models import TenantKey, TenantModel

APPS = ("accounts", "search", "assistant")
_MARK = "citewell"

# Row-level security stays on, so between this and `rules()` the application sees nothing.
DROP_RULES = f"""
DO $$ DECLARE statement text; BEGIN
    FOR statement IN
        SELECT format('DROP POLICY %I ON %I', policyname, tablename) FROM pg_policies
        WHERE schemaname = 'public' AND tablename ~ '^({"|".join(APPS)}|django)_'
        UNION ALL
        SELECT format('DROP FUNCTION IF EXISTS %s CASCADE', oid::regprocedure) FROM pg_proc
        WHERE obj_description(oid, 'pg_proc') = '{_MARK}'
    LOOP EXECUTE statement; END LOOP;
END $$
"""

# Functions made in this transaction are ours. Postgres lets everyone call a new function.
_CLAIM_FUNCTIONS = f"""
DO $$ DECLARE made regprocedure; BEGIN
    FOR made IN SELECT oid FROM pg_proc WHERE xmin = pg_current_xact_id()::xid LOOP
        EXECUTE format('COMMENT ON FUNCTION %s IS ''{_MARK}''', made);
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM PUBLIC', made);
        EXECUTE format($f$GRANT EXECUTE ON FUNCTION %s TO :application$f$, made);
    END LOOP;
END $$
"""


def rules(quoted_role: str) -> str:
    """One script, to be run in one transaction by the schema's owner."""
    models = [
        model for app in (*APPS, "sessions") for model in apps.get_app_config(app).get_models()
    ]
    tenants = [model for model in models if issubclass(model, TenantModel)]
    folders = [Path(apps.get_app_config(app).path, "sql") for app in APPS]
    statements = [
        "GRANT USAGE ON SCHEMA public TO :application",
        *(statement for model in models for statement in _protect(model._meta.db_table)),
        *(file.read_text("utf-8") for folder in folders for file in sorted(folder.glob("*.sql"))),
        *(statement for model in tenants for statement in _confine(model)),
        _CLAIM_FUNCTIONS,
    ]
    return ";\n".join(statements).replace(":application", quoted_role)


def _protect(table: str) -> Iterator[str]:
    yield f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY"
    yield f"GRANT SELECT, INSERT, UPDATE, DELETE ON {table} TO :application"


def _confine(model: type[Model]) -> Iterator[str]:
    table = model._meta.db_table
    yield f"""CREATE POLICY workspace ON {table} AS RESTRICTIVE
              USING (workspace_id = (SELECT current_workspace()))"""
    yield f"CREATE POLICY worker ON {table} USING ((SELECT is_worker()))"

    keys = [field for field in model._meta.fields if isinstance(field, TenantKey)]
    for key in keys:
        parent, column = key.target_field.model._meta.db_table, f"{key.name}_id"
        action = f"SET NULL ({column})" if key.orphans == "SET NULL" else key.orphans
        yield f"CREATE UNIQUE INDEX IF NOT EXISTS {parent}_tenant ON {parent} (id, workspace_id)"
        yield _add_once(
            table,
            f"{column}_{key.orphans.lower().replace(' ', '_')}",
            f"""({column}, workspace_id) REFERENCES {parent} (id, workspace_id)
                ON DELETE {action} DEFERRABLE""",
        )
    # The other tables reach their workspace through a parent, and go when it goes.
    if not any(key.orphans == "CASCADE" and not key.null for key in keys):
        yield f"CREATE INDEX IF NOT EXISTS {table}_by_workspace ON {table} (workspace_id)"
        yield _add_once(
            table,
            "workspace",
            "(workspace_id) REFERENCES accounts_workspace ON DELETE CASCADE DEFERRABLE",
        )


def _add_once(table: str, name: str, foreign_key: str) -> str:
    """Adding a foreign key reads the whole table, so one that is there stays."""
    return f"""DO $$ BEGIN
        ALTER TABLE {table} ADD CONSTRAINT {name} FOREIGN KEY {foreign_key};
    EXCEPTION WHEN duplicate_object THEN NULL; END $$"""


def require_restricted_role() -> None:
    """Refuse to run as a role that row-level security does not bind, or that could lift it."""
    [(role, unbound)] = execute(
        """SELECT current_user, EXISTS (
               SELECT FROM pg_roles WHERE pg_has_role(oid, 'MEMBER') AND (rolsuper OR rolbypassrls)
           ) OR EXISTS (
               SELECT FROM pg_class WHERE relrowsecurity AND pg_has_role(relowner, 'MEMBER')
           )"""
    )
    if unbound:
        raise ImproperlyConfigured(
            f"The database role {role} can bypass row-level security: it is, or can become, a "
            "superuser, a BYPASSRLS role or the tables' owner. Set CITEWELL_APP_DATABASE_URL to a "
            "role that is none of these, or leave it unset and Citewell makes one."
        )

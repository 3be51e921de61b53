"""Brings the database to this release's shape: tables, then the rules over them."""

import hashlib
from io import StringIO
from pathlib import Path

import psycopg
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.db.migrations.loader import MigrationLoader
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

from accounts import schema
from assistant.launcher.errors import CannotStart

_UPGRADE_LOCK = 0x63697465


def ensure_current(*, repair: bool = False) -> None:
    """Costs one query when nothing has changed. A host without the owner's URL skips it."""
    installation = settings.INSTALLATION
    if not installation.owner_database_url:
        return
    application = conninfo_to_dict(installation.database_url)
    role = sql.Identifier(str(application["user"]))
    rules = schema.rules(role.as_string())
    wanted = _fingerprint(rules, installation.database_url)
    try:
        with psycopg.connect(installation.owner_database_url, autocommit=True) as owner:
            if _recorded(owner) == wanted and not repair:
                return
            with psycopg.connect(installation.owner_database_url) as guard:
                guard.execute("SELECT pg_advisory_xact_lock(%s)", [_UPGRADE_LOCK])
                if _recorded(owner) != wanted or repair:
                    if not installation.external_app_url:
                        _ensure_role(owner, str(application["user"]), str(application["password"]))
                    _upgrade(owner, rules, wanted)
    except (psycopg.OperationalError, psycopg.errors.InsufficientPrivilege) as error:
        raise CannotStart(f"Cannot prepare the database: {error}") from None


def _fingerprint(rules: str, credentials: str) -> str:
    folders = [Path(apps.get_app_config(app).path) for app in schema.APPS]
    migrations = sorted(path.name for app in folders for path in app.glob("migrations/0*.py"))
    return hashlib.sha256(" ".join([rules, credentials, *migrations]).encode()).hexdigest()


def _recorded(owner: psycopg.Connection) -> str | None:
    query = "SELECT obj_description(to_regclass('accounts_workspace'), 'pg_class')"
    [(fingerprint,)] = owner.execute(query).fetchall()
    return fingerprint  # type: ignore[no-any-return]


def _ensure_role(owner: psycopg.Connection, name: str, password: str) -> None:
    exists = owner.execute("SELECT FROM pg_roles WHERE rolname = %s", [name]).rowcount
    # Hashed here, so that no server log can hold the password.
    verifier = owner.pgconn.encrypt_password(password.encode(), name.encode()).decode()
    statement = sql.SQL("{} ROLE {} LOGIN PASSWORD {}")
    owner.execute(
        statement.format(sql.SQL("ALTER" if exists else "CREATE"), sql.Identifier(name), verifier)
    )


def _upgrade(owner: psycopg.Connection, rules: str, fingerprint: str) -> None:
    loader = MigrationLoader(connections["owner"])
    if newer := loader.applied_migrations.keys() - loader.graph.nodes.keys():
        raise CannotStart(
            f"The database was upgraded by a newer Citewell ({'.'.join(min(newer))}). "
            "Upgrade this one, or restore an older backup into an empty data directory."
        )
    owner.execute("CREATE EXTENSION IF NOT EXISTS vector")
    owner.execute(schema.DROP_RULES.encode())
    call_command("migrate", database="owner", stdout=StringIO())
    connections["owner"].close()
    with owner.transaction():
        owner.execute(rules.encode())
        owner.execute(sql.SQL("COMMENT ON TABLE accounts_workspace IS {}").format(fingerprint))

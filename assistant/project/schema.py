"""Brings the database to this release's shape: tables, then the rules over them."""

import hashlib
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import psycopg
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError, connections
from django.db.migrations.loader import MigrationLoader
from django.utils.crypto import salted_hmac
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

from accounts import schema
from accounts.tenancy import release_connection
from assistant.launcher.errors import CannotStart

_UPGRADE_LOCK = 0x63697465
_OTHER_KEY = (
    "This database was set up with another secret key. Set CITEWELL_SECRET_KEY to that one. If it "
    "is lost, `citewell prepare --new-key` goes on without the stored credentials."
)
_OTHER_SHAPE = (
    "The database is not prepared for this release of Citewell, the role {role} and this file "
    "store. Use the release and settings that it runs with, or change it with `citewell prepare`."
)
_NO_ROLE = (
    "Cannot connect as the application's role. Check CITEWELL_APP_DATABASE_URL or, if it is "
    "unset, run `citewell prepare`."
)


class _Stamp(NamedTuple):
    """What the database was last prepared with. It is kept as a comment on one of its tables."""

    key: str = ""
    shape: str = ""  # Empty before the first upgrade has finished, and during any other.


def ensure_current(*, upgrade: bool = False, repair: bool = False, new_key: bool = False) -> None:
    """A new database is set up. One that others may be using is changed only with `upgrade`."""
    installation = settings.INSTALLATION
    application = conninfo_to_dict(installation.database_url)
    role = str(application["user"])
    rules = schema.rules(sql.Identifier(role).as_string())
    wanted = _Stamp(_mark_of(settings.SECRET_KEY), _shape(rules))
    url = installation.owner_database_url or installation.database_url
    try:
        with psycopg.connect(url, autocommit=True) as owner:
            if _stamp(owner) == wanted and not upgrade:
                return
            if installation.external_app_url:
                _require_restricted_role()  # Before anything is granted to it.
            with psycopg.connect(url) as guard:
                guard.execute("SELECT pg_advisory_xact_lock(%s)", [_UPGRADE_LOCK])
                found = _stamp(owner)
                if found.key not in ("", wanted.key) and not new_key:
                    raise CannotStart(_OTHER_KEY)
                is_stale = found != wanted or repair
                may_change = installation.owner_database_url and (upgrade or not found.shape)
                if is_stale and not may_change:
                    raise CannotStart(_OTHER_SHAPE.format(role=role))
                if not installation.external_app_url:
                    _ensure_role(owner, role, str(application["password"]))
                if is_stale:
                    _upgrade(owner, rules, wanted)
    except (psycopg.OperationalError, psycopg.errors.InsufficientPrivilege) as error:
        raise CannotStart(f"Cannot use the database: {error}") from None


def require_fit(*, upgrade: bool = False, repair: bool = False, new_key: bool = False) -> None:
    """What every process checks before it touches a tenant's rows."""
    ensure_current(upgrade=upgrade, repair=repair, new_key=new_key)
    _require_restricted_role()


def _require_restricted_role() -> None:
    try:
        schema.require_restricted_role()
    except ImproperlyConfigured as error:
        raise CannotStart(str(error)) from None
    except OperationalError:
        raise CannotStart(_NO_ROLE) from None
    release_connection()


def record_key(owner: psycopg.Connection, secret_key: str) -> None:
    """For restored tables, which have no rules yet."""
    _record(owner, _Stamp(_mark_of(secret_key)))


def _mark_of(secret_key: str) -> str:
    return salted_hmac("stamp", "", secret_key, algorithm="sha256").hexdigest()


def _shape(rules: str) -> str:
    folders = [Path(apps.get_app_config(app).path) for app in schema.APPS]
    migrations = sorted(path.name for app in folders for path in app.glob("migrations/0*.py"))
    # A host that lacked the bucket's setting would keep uploads on a disk of its own.
    bucket = settings.STORAGES["default"]["OPTIONS"].get("bucket_name", "")
    return hashlib.sha256(" ".join([rules, bucket, *migrations]).encode()).hexdigest()


def _stamp(database: psycopg.Connection) -> _Stamp:
    query = "SELECT obj_description(to_regclass('accounts_workspace'), 'pg_class')"
    [(comment,)] = database.execute(query).fetchall()
    return _Stamp(*(comment or "").split())


def _record(owner: psycopg.Connection, stamp: _Stamp) -> None:
    owner.execute(sql.SQL("COMMENT ON TABLE accounts_workspace IS {}").format(" ".join(stamp)))


def _ensure_role(owner: psycopg.Connection, name: str, password: str) -> None:
    exists = owner.execute("SELECT FROM pg_roles WHERE rolname = %s", [name]).rowcount
    # Hashed here, so that no server log can hold the password.
    verifier = owner.pgconn.encrypt_password(password.encode(), name.encode()).decode()
    statement = sql.SQL("{} ROLE {} LOGIN PASSWORD {}")
    owner.execute(
        statement.format(sql.SQL("ALTER" if exists else "CREATE"), sql.Identifier(name), verifier)
    )


def _upgrade(owner: psycopg.Connection, rules: str, stamp: _Stamp) -> None:
    loader = MigrationLoader(connections["owner"])
    if newer := loader.applied_migrations.keys() - loader.graph.nodes.keys():
        raise CannotStart(
            f"The database was upgraded by a newer Citewell ({'.'.join(min(newer))}). "
            "Upgrade this one, or restore an older backup into an empty data directory."
        )
    owner.execute("CREATE EXTENSION IF NOT EXISTS vector")
    with owner.transaction():
        owner.execute(schema.DROP_RULES.encode())
        if _stamp(owner).shape:  # If what follows fails, any release must lay the rules again.
            _record(owner, stamp._replace(shape=""))
    call_command("migrate", database="owner", stdout=StringIO())
    connections["owner"].close()
    with owner.transaction():
        owner.execute(rules.encode())
        _record(owner, stamp)

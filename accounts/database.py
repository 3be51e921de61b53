"""Hand-written SQL, prepared on the server."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import psycopg
from django.db import connection
from django.db.models import Model

_NAMED = re.compile(r"%\((\w+)\)s")


def execute(
    statement: str, parameters: Sequence[Any] | Mapping[str, Any] = (), *, prepare: bool = True
) -> list[Any]:
    """Run a statement on Django's connection and return its rows, if it has any.

    Django's own cursor splices parameters into the text, so Postgres would plan it every time.
    Pass `prepare=False` where the right plan depends on how large the tables have grown.
    """
    connection.ensure_connection()
    kind: Any
    if isinstance(parameters, Mapping):
        statement, names = _numbered(statement)
        kind, parameters = psycopg.RawCursor, [parameters[name] for name in names]
    else:
        kind = psycopg.Cursor
    with connection.wrap_database_errors, kind(connection.connection) as cursor:
        cursor.execute(statement.encode(), parameters, prepare=prepare)
        return cursor.fetchall() if cursor.description else []


def drop_dead_connections() -> None:
    """After Postgres has restarted, each pooled connection would otherwise fail one request."""
    connection.close()
    connection.pool.check()  # type: ignore[attr-defined]


def load[Row: Model](model: type[Row], row: dict[str, Any]) -> Row:
    """An instance from `to_json` of its row."""
    fields = model._meta.concrete_fields
    values = [field.to_python(row[field.attname]) for field in fields]
    return model.from_db("default", [field.attname for field in fields], values)


@cache
def _numbered(statement: str) -> tuple[str, list[str]]:
    """psycopg would do this again for every run of a statement as long as the search."""
    names = list(dict.fromkeys(_NAMED.findall(statement)))
    return _NAMED.sub(lambda match: f"${names.index(match[1]) + 1}", statement), names


@cache
def read_sql(package: str, name: str) -> str:
    return (files(package) / "sql" / f"{name}.sql").read_text(encoding="utf-8")

"""Hand-written SQL, prepared on the server."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import psycopg
from django.db import connection


def execute(
    statement: str, parameters: Sequence[Any] | Mapping[str, Any] = (), *, prepare: bool = True
) -> list[Any]:
    """Run a statement on Django's connection and return its rows, if it has any.

    Django's own cursor splices parameters into the text, so Postgres would plan it every time.
    Pass `prepare=False` where the right plan depends on how large the tables have grown.
    """
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        cursor.execute(statement.encode(), parameters, prepare=prepare)
        return cursor.fetchall() if cursor.description else []


@cache
def read_sql(package: str, name: str) -> str:
    return (files(package) / "sql" / f"{name}.sql").read_text(encoding="utf-8")

"""The credentials that workspaces store, when the key that seals them is to be another."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from psycopg import sql

from accounts.errors import Refused
from accounts.models import SignOn
from accounts.sealing import unseal
from accounts.tenancy import all_workspaces, as_worker
from assistant.models import LanguageModel
from assistant.operations import archive
from search.models import Index, Source

_SEALED: dict[Any, list[str]] = {
    SignOn: ["sealed_secret"],
    LanguageModel: ["sealed_key"],
    Source: ["sealed_secret"],
    Index: ["embedder", "reranker"],
}


def sealed_in(workspace: UUID) -> set[str]:
    with as_worker(workspace):
        return set(filter(None, _values()))


def replace(owner: archive.Owner, changes: dict[str, str], table_prefix: str = "") -> None:
    for model, columns in _SEALED.items():
        for column in columns:
            change = sql.SQL(
                "UPDATE {table} SET {column} = replace({column}::text, %s, %s)::{kind}"
            ).format(
                table=sql.Identifier(table_prefix + model._meta.db_table),
                column=sql.Identifier(column),
                kind=sql.SQL("jsonb" if model is Index else "text"),
            )
            owner.cursor().executemany(change, changes.items())


def forget_unreadable() -> int:
    """Their services then refuse, as for any wrong key. Authenticators stay on, and locked."""
    lost = [each for id in all_workspaces() for each in sealed_in(id) if not _opens(each)]
    with archive.connect() as owner:
        replace(owner, dict.fromkeys(lost, ""))
    return len(lost)


def _values() -> Iterator[str]:
    for model, columns in _SEALED.items():
        for row in model.objects.values_list(*columns):
            yield from (value["key"] if model is Index else value for value in row)


def _opens(sealed: str) -> bool:
    try:
        unseal(sealed)
    except Refused:
        return False
    return True

"""Narrows a search. Filters apply inside each list, before its limit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any
from uuid import UUID

import orjson

NAMED_DOCUMENTS = "d.id = ANY (%(documents)s::uuid[])"


@dataclass(frozen=True, slots=True)
class Filters:
    """An empty field lets everything through."""

    collections: Sequence[UUID] = ()
    documents: Sequence[UUID] = ()
    file_types: Sequence[str] = ()
    updated_after: datetime | None = None
    updated_before: datetime | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)

    def only(self, document: UUID) -> Filters:
        return replace(self, documents=[document])

    def document_conditions(self) -> tuple[str, ...]:
        conditions = {
            NAMED_DOCUMENTS: self.documents,
            "d.file_type = ANY (%(file_types)s::text[])": self.file_types,
            "d.updated_at >= %(updated_after)s": self.updated_after,
            "d.updated_at < %(updated_before)s": self.updated_before,
            "d.metadata @> %(metadata)s::jsonb": self.metadata,
        }
        return tuple(condition for condition, value in conditions.items() if value)

    def parameters(self) -> dict[str, Any]:
        return {
            "collections": list(self.collections),
            "documents": list(self.documents),
            "file_types": [kind.lower().lstrip(".") for kind in self.file_types],
            "updated_after": self.updated_after,
            "updated_before": self.updated_before,
            "metadata": orjson.dumps(self.metadata).decode(),
        }

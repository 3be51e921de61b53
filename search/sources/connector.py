from dataclasses import dataclass, field
from typing import Any, Protocol

import httpx
from django.core.files import File

from accounts import outbound
from accounts.errors import Refused
from search.parsing import MAX_FILE_BYTES

MAX_ITEMS = 200_000


@dataclass
class Listing:
    """Stamps by name."""

    stamps: dict[str, str] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    gone: set[str] = field(default_factory=set)

    def is_gone(self, missing: str) -> bool:
        """After a fault, a name that is missing may still exist, unless it was said to be gone."""
        return not self.faults or missing in self.gone


class Connector(Protocol):
    """Both raise `Refused` or `OSError` with a reason."""

    def list(self) -> Listing: ...

    def fetch(self, name: str) -> File[Any]: ...


def get(client: httpx.Client, url: str | httpx.URL, **options: Any) -> httpx.Response:
    try:
        return outbound.download(client, url, max_bytes=MAX_FILE_BYTES, **options)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise Refused(f"It could not be fetched: {error}") from None

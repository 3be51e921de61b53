"""A worker's hold on a long job. If the worker dies, the hold runs out and another takes over."""

import time
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from accounts.errors import Refused
from accounts.tenancy import as_worker

_SECONDS_BETWEEN_RENEWALS = 1


class Lease:
    """`row` is one with a `leased_until`."""

    def __init__(self, workspace: UUID, row: QuerySet[Any], length: timedelta) -> None:
        self._workspace, self._row, self._length = workspace, row, length
        self._renewed = time.monotonic()

    def take(self, **conditions: object) -> bool:
        now = timezone.now()
        with as_worker(self._workspace):
            free = self._row.filter(leased_until__lte=now, **conditions)
            return bool(free.update(leased_until=now + self._length))

    def renew(self) -> None:
        if time.monotonic() - self._renewed > _SECONDS_BETWEEN_RENEWALS:
            self._renewed = time.monotonic()
            if not self.update(leased_until=timezone.now() + self._length):
                raise Refused("It was removed meanwhile.")

    def update(self, **changes: object) -> bool:
        with as_worker(self._workspace):
            return bool(self._row.update(**changes))

"""Every API error has a `detail` in plain words."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import SuspiciousOperation
from rest_framework import exceptions, views
from rest_framework.response import Response

from accounts.errors import Refused, TooMany


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TooMany):
        return Response(
            {"detail": str(error)}, 429, headers={"Retry-After": str(error.retry_after)}
        )
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, error.status)
    if isinstance(error, SuspiciousOperation):
        return Response({"detail": str(error)}, 400)
    if isinstance(error, exceptions.ValidationError):
        return Response({"detail": in_words(error.detail)}, 400)
    return views.exception_handler(error, context)


def in_words(faults: object) -> str:
    return " ".join(list(_faults(faults))[:10])


def _faults(detail: object, path: str = "") -> Iterator[str]:
    if isinstance(detail, str):
        yield f"{path}: {detail}" if path else detail
    elif isinstance(detail, dict):
        for name, inner in detail.items():
            step = "" if name == "non_field_errors" else name
            yield from _faults(inner, f"{path}.{step}".strip("."))
    elif isinstance(detail, list):
        for position, inner in enumerate(detail):
            yield from _faults(inner, path if isinstance(inner, str) else f"{path}.{position}")

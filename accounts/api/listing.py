"""Every list is paged in the same way."""

from collections.abc import Callable
from functools import cache
from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers


class Window(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=500, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)


class Narrowed(Window):
    q = serializers.CharField(default="", allow_blank=True, help_text="Part of a name or title.")


def lists(row: type, query: type[Window] = Window) -> Callable[..., Any]:
    """Describes a `get` that answers with `MemberView.listed`."""
    return extend_schema(parameters=[query], responses=_page_of(row))


@cache
def _page_of(row: type) -> Any:
    fields = {"count": serializers.IntegerField(), "results": row(many=True)}
    return inline_serializer(f"{row.__name__}Page", fields)

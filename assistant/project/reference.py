"""The API's OpenAPI description, and a page made from it."""

from collections import defaultdict
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from drf_spectacular.generators import SchemaGenerator


@cache
def description() -> dict[str, Any]:
    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


def schema(request: HttpRequest) -> JsonResponse:
    return JsonResponse(description())


def page(request: HttpRequest) -> HttpResponse:
    topics = defaultdict(list)
    for path, operations in description()["paths"].items():
        for method, operation in operations.items():
            status, reply = next(iter(operation["responses"].items()))
            query = {
                each["name"]: each["schema"] | {"description": each.get("description", "")}
                for each in operation.get("parameters", [])
                if each["in"] == "query"
            }
            parts = {
                "Query": _fields({"properties": query}),
                "Body": _fields(_content(operation.get("requestBody", {}))),
                f"Reply, {status}": _fields(_content(reply)),
            }
            call = {"method": method.upper(), "path": path, "parts": parts} | operation
            topics[operation["tags"][0].replace("-", " ")].append(call)
    return render(request, "assistant/reference.html", {"topics": dict(topics)})


def _content(message: dict[str, Any]) -> dict[str, Any]:
    return next((each["schema"] for each in message.get("content", {}).values()), {})


def _resolved(shape: dict[str, Any]) -> dict[str, Any]:
    shape = shape | (shape.get("allOf") or shape.get("oneOf") or [{}])[0]
    name = shape.get("$ref", "").rpartition("/")[2]
    return dict(description()["components"]["schemas"].get(name, {}) | shape)


def _fields(shape: dict[str, Any], prefix: str = "") -> list[tuple[str, str, bool, str]]:
    """Each field's name, type, whether it is required and its note, nested ones included."""
    shape, rows = _resolved(shape), []
    for name, described in shape.get("properties", {}).items():
        field = _resolved(described)
        inner = _resolved(field.get("items", field))
        kind = " | ".join(inner.get("enum", [])) or inner.get("format") or inner.get("type", "any")
        kind = f"list of {kind}" if "items" in field else kind
        is_required = name in shape.get("required", [])
        rows.append(
            (
                prefix + name,
                kind,
                is_required,
                "" if "enum" in field else field.get("description", ""),
            )
        )
        rows += _fields(inner, f"{prefix}{name}.")
    return rows

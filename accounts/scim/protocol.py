"""What each SCIM request means. scim2-models does the parsing, patching and filtering."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import UUID

import scim2_models as scim
from pydantic import ValidationError
from scim2_models import Context

from accounts.access import find
from accounts.errors import NotFound, Refused
from accounts.scim.resources import Groups, Kind, User, Users

KINDS: dict[str, type[Users | Groups]] = {"Users": Users, "Groups": Groups}
MOST_RESULTS = 200
# Entra removes members by listing them in `value`, and patches paths that match nothing yet.
POLICY = scim.ScimPolicy(
    unknown=scim.ScimPolicy.Unknown.ignore,
    remove_value_as_filter=scim.ScimPolicy.RemoveValue.apply,
    unmatched_path_filter=scim.ScimPolicy.UnmatchedPathFilter.create,
)
CONFIG = scim.ServiceProviderConfig(
    patch=scim.Patch(supported=True),
    bulk=scim.Bulk(supported=False, max_operations=0, max_payload_size=0),
    filter=scim.Filter(supported=True, max_results=MOST_RESULTS),
    change_password=scim.ChangePassword(supported=False),
    sort=scim.Sort(supported=False),
    etag=scim.ETag(supported=False),
    authentication_schemes=[
        scim.AuthenticationScheme.model_validate(
            {"type": "oauthbearertoken", "name": "API key", "description": "An admin's key."}
        )
    ],
)
PROVIDER = scim.ScimProvider(
    models=[scim.User, scim.EnterpriseUser, scim.Group],
    resource_types=[scim.ResourceType.from_resource(model) for model in (User, scim.Group)],
    config=CONFIG,
)
_EQUALITY = re.compile(r'(\w+) eq "([^"\\]*)"', re.IGNORECASE)


class Invalid(Refused):
    def __init__(self, error: scim.Error) -> None:
        super().__init__(error.detail or "The request is not valid.")
        self.status, self.scim_type = error.status or 400, error.scim_type


@contextmanager
def refusing() -> Iterator[None]:
    try:
        with POLICY:
            yield
    except ValidationError as error:
        raise Invalid(scim.Error.from_validation_errors(error)[0]) from None
    except scim.SCIMException as error:
        raise Invalid(error.to_error()) from None


def describe(what: str, id: str) -> dict[str, Any]:
    if what == "ServiceProviderConfig" and not id:
        return CONFIG.model_dump()
    catalogues: dict[str, Any] = {
        "Schemas": PROVIDER.schemas,
        "ResourceTypes": PROVIDER.resource_types,
    }
    entries = [entry.model_dump() for entry in catalogues.get(what, [])]
    if entries and not id:
        return _listing(entries, len(entries), 1)
    for entry in entries:
        if entry["id"] == id:
            return dict(entry)
    raise NotFound("resource")


def row_of(kind: Kind, id: str, *, to_change: bool = False) -> Any:
    try:
        rows = kind.rows().select_for_update(no_key=True) if to_change else kind.rows()
        return find(rows, UUID(id))
    except ValueError:
        raise NotFound("resource") from None


def dump(kind: Kind, row: Any, asked: Mapping[str, Any]) -> dict[str, Any]:
    shaping = {name: asked[name] for name in ("attributes", "excludedAttributes") if name in asked}
    parameters = scim.ResponseParameters[kind.model].model_validate(shaping)  # type: ignore[name-defined]
    resource = kind.resource(row)
    return dict(
        resource.model_dump(
            scim_ctx=Context.RESOURCE_QUERY_RESPONSE, response_parameters=parameters
        )
    )


def search(kinds: list[Kind], asked: Mapping[str, Any]) -> dict[str, Any]:
    request = scim.SearchRequest[Any].model_validate(dict(asked))
    first = max(request.start_index or 1, 1)
    count = MOST_RESULTS if request.count is None else min(max(request.count, 0), MOST_RESULTS)
    page: list[dict[str, Any]] = []
    total = 0
    for kind in kinds:
        rows = _filtered(kind, str(asked.get("filter") or ""))
        skipped = min(max(first - 1 - total, 0), 10**9)
        page += [dump(kind, row, asked) for row in rows[skipped : skipped + count - len(page)]]
        total += len(rows) if isinstance(rows, list) else rows.count()
    return _listing(page, total, first)


def create(kind: Kind, body: object) -> Any:
    return kind.save(
        None, kind.model.model_validate(body, scim_ctx=Context.RESOURCE_CREATION_REQUEST)
    )


def replace(kind: Kind, row: Any, body: object) -> Any:
    context = Context.RESOURCE_REPLACEMENT_REQUEST
    return kind.save(row, kind.model.model_validate(body, scim_ctx=context))


def patch(kind: Kind, row: Any, body: object) -> Any:
    resource = kind.resource(row)
    operations = scim.PatchOp[kind.model]  # type: ignore[name-defined]
    request = operations.model_validate(body, scim_ctx=Context.RESOURCE_PATCH_REQUEST)
    for operation in request.operations or []:
        if operation.op == "remove" and isinstance(operation.value, list):
            # Entra adds `"$ref": null`, which would match nobody and so remove nobody.
            operation.value = [_by_value_alone(each) for each in operation.value]
    request.patch(resource)
    return kind.save(row, resource)


def _by_value_alone(entry: object) -> object:
    return {"value": entry["value"]} if isinstance(entry, dict) and "value" in entry else entry


def _filtered(kind: Kind, condition: str) -> Any:
    """Directories look each person up by one attribute, which need not read every row."""
    rows = kind.rows().order_by("created_at", "id")
    if (simple := _EQUALITY.fullmatch(condition)) and simple[1].lower() in kind.columns:
        return rows.filter(kind.matching(simple[1].lower(), simple[2]))
    if not condition:
        return rows
    matches = scim.ScimFilter[kind.model](condition).match  # type: ignore[name-defined]
    return [row for row in rows if matches(kind.resource(row))]


def _listing(resources: list[Any], total: int, first: int) -> dict[str, Any]:
    return {
        "schemas": ["urn:ietf:params:scim:api:messages:2.0:ListResponse"],
        "totalResults": total,
        "startIndex": first,
        "itemsPerPage": len(resources),
        "Resources": resources,
    }

from typing import Any

from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import require_admin
from accounts.addresses import absolute
from accounts.api.base import AdminView
from accounts.api.formats import JsonParser, JsonRenderer
from accounts.errors import Conflict, NotFound, Refused

MEDIA_TYPE = "application/scim+json"


class ScimParser(JsonParser):
    media_type = MEDIA_TYPE


class ScimRenderer(JsonRenderer):
    media_type = MEDIA_TYPE


class Scim(AdminView):
    parser_classes = [ScimParser, JsonParser]
    renderer_classes = [ScimRenderer]
    schema = None

    def get(self, request: Request, path: str) -> Response:  # noqa: C901  A table of routes.
        from accounts.scim import protocol  # It takes a second, which most sites need not spend.

        require_admin(self.member)
        what, _, id = path.strip("/").partition("/")
        base_url = absolute(request, "/scim/v2")
        kinds = {name: kind(self.member, base_url) for name, kind in protocol.KINDS.items()}
        asked, body = request.query_params.dict(), request.data
        if not isinstance(body, dict) or "\\x00" in repr([asked, body]):
            raise Refused("Send one JSON object, with no NUL character in it.")
        with protocol.refusing():
            match request.method, kinds.get(what), id:
                case "POST", None, "" if what == ".search":
                    return Response(protocol.search(list(kinds.values()), body))
                case "GET", None, _:
                    return Response(protocol.describe(what, id))
                case "GET", kind, "" if kind:
                    return Response(protocol.search([kind], asked))
                case "POST", kind, ".search" if kind:
                    return Response(protocol.search([kind], body))
                case "POST", kind, "" if kind:
                    made = protocol.dump(kind, protocol.create(kind, body), {})
                    return Response(made, 201, headers={"Location": made["meta"]["location"]})
                case "GET", kind, _ if kind:
                    return Response(protocol.dump(kind, protocol.row_of(kind, id), asked))
                case "PUT" | "PATCH", kind, _ if kind:
                    change = protocol.replace if request.method == "PUT" else protocol.patch
                    row = change(kind, protocol.row_of(kind, id, to_change=True), body)
                    return Response(protocol.dump(kind, row, asked))
                case "DELETE", kind, _ if kind:
                    kind.delete(protocol.row_of(kind, id))
                    return Response(status=204)
        if what not in (*kinds, "ServiceProviderConfig", "Schemas", "ResourceTypes"):
            raise NotFound("resource")
        raise exceptions.MethodNotAllowed(request.method or "")

    post = put = patch = delete = get

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        kind = "uniqueness" if isinstance(exc, Conflict) else getattr(exc, "scim_type", None)
        error: dict[str, Any] = {
            "schemas": ["urn:ietf:params:scim:api:messages:2.0:Error"],
            "status": str(response.status_code),
        }
        response.data |= error | ({"scimType": kind} if kind else {})
        return response

"""What every API view shares: the key's member, their transaction, and plain errors."""

from contextlib import ExitStack
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import throttling
from accounts.api.listing import Window
from accounts.errors import Forbidden
from accounts.models import ApiKey, Member, Scope
from accounts.tenancy import acting_as, release_connection


class MemberView(APIView):
    """Runs in the member's transaction, unless it waits on something slow and opens its own."""

    read_scope = Scope.READ
    write_scope = Scope.ADMIN
    in_transaction = True
    member: Member
    key: ApiKey

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self._identity:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        assert isinstance(request.auth, ApiKey)
        self.member, self.key = request.auth.member, request.auth
        throttling.count_request(self.member, request.auth.id)
        needed = self.read_scope if request.method in SAFE_METHODS else self.write_scope
        if needed not in request.auth.scopes:
            raise Forbidden(f"This key lacks the {needed} scope.")
        release_connection()  # The sender may be slow.
        if self.in_transaction:
            request.data  # noqa: B018  Read before the transaction takes a connection.
            self._identity.enter_context(acting_as(self.member))

    def handle_exception(self, exc: Exception) -> Response:
        if connection.in_atomic_block:
            transaction.set_rollback(True)
        return super().handle_exception(exc)

    def validated(self, serializer: type[serializers.BaseSerializer[Any]]) -> dict[str, Any]:
        return _values(serializer(data=self.request.data))

    def asked(self, serializer: type[serializers.BaseSerializer[Any]]) -> dict[str, Any]:
        """The values in the address, but for those that choose a page."""
        values = _values(serializer(data=self.request.query_params.dict()))
        return {name: value for name, value in values.items() if name not in Window().fields}

    def listed(
        self, rows: QuerySet[Any] | list[Any], row: type[serializers.BaseSerializer[Any]]
    ) -> Response:
        window = _values(Window(data=self.request.query_params.dict()))
        page = rows[window["offset"] : window["offset"] + window["limit"]]
        count = len(rows) if isinstance(rows, list) else rows.count()
        return Response({"count": count, "results": row(page, many=True).data})

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Each view has one format, whatever the client asks for."""
        [renderer] = self.get_renderers()
        return renderer, renderer.media_type


class AdminView(MemberView):
    """Needs a key with the admin scope even to read."""

    read_scope = Scope.ADMIN


def _values(given: serializers.BaseSerializer[Any]) -> dict[str, Any]:
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)

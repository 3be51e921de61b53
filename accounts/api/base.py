"""What every API view shares: the key's member, their transaction, and plain errors."""

from contextlib import ExitStack
from typing import Any

from django.db import connection, transaction
from django.http import HttpRequest, HttpResponseBase
from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.errors import Forbidden
from accounts.models import ApiKey, Member, Scope
from accounts.tenancy import acting_as


class MemberView(APIView):
    """Runs in the member's transaction, unless it waits on something slow and opens its own."""

    read_scope = Scope.READ
    write_scope = Scope.ADMIN
    in_transaction = True
    member: Member

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self._identity:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        assert isinstance(request.auth, ApiKey)
        self.member = request.auth.member
        needed = self.read_scope if request.method in SAFE_METHODS else self.write_scope
        if needed not in request.auth.scopes:
            raise Forbidden(f"This key lacks the {needed} scope.")
        if self.in_transaction:
            request.data  # noqa: B018  A slow sender must not hold a transaction open.
            self._identity.enter_context(acting_as(self.member))

    def handle_exception(self, exc: Exception) -> Response:
        if connection.in_atomic_block:
            transaction.set_rollback(True)
        return super().handle_exception(exc)

    def validated(self, serializer: type[serializers.BaseSerializer[Any]]) -> dict[str, Any]:
        body = serializer(data=self.request.data)
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)

"""What every API view shares: the key's member, their transaction, and plain errors."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import IO, Any

import orjson
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponseBase
from rest_framework import exceptions, parsers, renderers, serializers
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import use_key
from accounts.errors import Forbidden
from accounts.models import ApiKey, Member, Scope
from accounts.tenancy import acting_as


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Member, ApiKey]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise exceptions.NotAuthenticated("Send a key as `Authorization: Bearer KEY`.")
        key = use_key(secret.strip())
        if key is None:
            raise exceptions.AuthenticationFailed("This key is unknown, expired or revoked.")
        return key.member, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class JsonParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            return orjson.loads(stream.read())
        except orjson.JSONDecodeError as error:
            raise exceptions.ParseError(f"The body is not valid JSON: {error}") from None


class JsonRenderer(renderers.JSONRenderer):
    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None) -> bytes:
        return b"" if data is None else orjson.dumps(data, option=orjson.OPT_NON_STR_KEYS)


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

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import find
from accounts.actions import keys
from accounts.api.base import AdminView
from accounts.api.listing import lists
from accounts.api.people import Named
from accounts.errors import Forbidden
from accounts.models import ApiKey, Member, Scope

_NEVER = datetime.max.replace(tzinfo=UTC)


class Scoped(Named):
    scopes = serializers.ListField(
        child=serializers.ChoiceField(Scope.choices),
        min_length=1,
        required=False,
        help_text="By default, those of the key that makes this call.",
    )


class ServiceAccount(Scoped):
    is_admin = serializers.BooleanField(default=False)
    api_key = serializers.CharField(read_only=True)


class Key(Scoped):
    member = serializers.UUIDField(source="member_id", required=False)
    hint = serializers.CharField(read_only=True)
    expires_at = serializers.DateTimeField(allow_null=True, required=False)
    last_used_at = serializers.DateTimeField(allow_null=True, read_only=True)


class NewKey(Key):
    api_key = serializers.CharField(read_only=True)


class KeyMaking(AdminView):
    def narrowed(self, body: type[Scoped]) -> dict[str, Any]:
        asked: dict[str, Any] = {"scopes": self.key.scopes, "expires_at": self.key.expires_at}
        asked |= self.validated(body)
        if not set(asked["scopes"]) <= set(self.key.scopes):
            raise Forbidden("A key cannot make one with a scope that it lacks itself.")
        if self.key.expires_at and self.key.expires_at < (asked["expires_at"] or _NEVER):
            raise Forbidden("A key cannot make one that expires later than it does itself.")
        return asked


class ServiceAccounts(KeyMaking):
    @extend_schema(request=ServiceAccount, responses={201: ServiceAccount})
    def post(self, request: Request) -> Response:
        """A member for a program, with its first key."""
        account, secret = keys.create_service_account(self.member, **self.narrowed(ServiceAccount))
        return Response({**ServiceAccount(account).data, "api_key": secret}, 201)


class Keys(KeyMaking):
    @lists(Key)
    def get(self, request: Request) -> Response:
        """One's own keys, or for an admin everyone's."""
        return self.listed(ApiKey.objects.order_by("created_at"), Key)

    @extend_schema(request=Key, responses={201: NewKey})
    def post(self, request: Request) -> Response:
        """For oneself, or by an admin for the service account in `member`."""
        asked = self.narrowed(Key)
        holder = find(Member, asked.pop("member_id", self.member.id))
        key, secret = keys.create_key(self.member, holder, **asked)
        return Response({**Key(key).data, "api_key": secret}, 201)


class OneKey(AdminView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        keys.revoke_key(self.member, id)
        return Response(status=204)

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.actions import groups, keys
from accounts.api.base import MemberView


class Named(serializers.Serializer[Any]):
    id = serializers.UUIDField(read_only=True)
    name = serializers.CharField(max_length=200)


class ServiceAccount(Named):
    api_key = serializers.CharField(read_only=True)


class ServiceAccounts(MemberView):
    @extend_schema(request=ServiceAccount, responses={201: ServiceAccount})
    def post(self, request: Request) -> Response:
        account, secret = keys.create_service_account(self.member, **self.validated(ServiceAccount))
        return Response({"id": account.id, "name": account.name, "api_key": secret}, 201)


class Groups(MemberView):
    @extend_schema(request=Named, responses={201: Named})
    def post(self, request: Request) -> Response:
        return Response(Named(groups.create_group(self.member, **self.validated(Named))).data, 201)


@extend_schema(request=None, responses={204: None})
class GroupMembership(MemberView):
    def put(self, request: Request, id: UUID, member: UUID) -> Response:
        groups.add_to_group(self.member, id, member)
        return Response(status=204)

    def delete(self, request: Request, id: UUID, member: UUID) -> Response:
        groups.remove_from_group(self.member, id, member)
        return Response(status=204)

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import directory
from accounts.access import find
from accounts.actions import groups, invitations, members
from accounts.addresses import absolute
from accounts.api.base import MemberView
from accounts.api.listing import Narrowed, Window, lists
from accounts.models import Group, Member


class Named(serializers.Serializer[Any]):
    id = serializers.UUIDField(read_only=True)
    name = serializers.CharField(max_length=200)


class MemberChange(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=200, allow_blank=True, required=False)
    is_admin = serializers.BooleanField(required=False)
    is_active = serializers.BooleanField(required=False)


class Newcomer(MemberChange):
    email = serializers.EmailField(max_length=254)


class Person(MemberChange):
    id = serializers.UUIDField()
    email = serializers.CharField(allow_blank=True)
    is_service = serializers.BooleanField()


class Link(serializers.Serializer[Any]):
    link = serializers.CharField()


class Me(MemberView):
    @extend_schema(responses=Person)
    def get(self, request: Request) -> Response:
        """The member whose key this is."""
        return Response(Person(self.member).data)


class Members(MemberView):
    @lists(Person, Narrowed)
    def get(self, request: Request) -> Response:
        """People and service accounts."""
        return self.listed(directory.members(self.asked(Narrowed)["q"]), Person)

    @extend_schema(request=Newcomer, responses={201: Person})
    def post(self, request: Request) -> Response:
        """Add a person, who then signs in by invitation or single sign-on."""
        return Response(
            Person(members.add_member(self.member, **self.validated(Newcomer))).data, 201
        )


class OneMember(MemberView):
    @extend_schema(responses=Person)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(Person(find(Member, id)).data)

    @extend_schema(request=MemberChange, responses=Person)
    def patch(self, request: Request, id: UUID) -> Response:
        """Deactivating someone ends their sign-ins and keys."""
        changed = members.change_member(self.member, id, **self.validated(MemberChange))
        return Response(Person(changed).data)


class Invitation(MemberView):
    @extend_schema(request=None, responses={201: Link})
    def post(self, request: Request, id: UUID) -> Response:
        """A link that lets someone who has not joined yet choose a password."""
        return Response({"link": absolute(request, invitations.invite(self.member, id))}, 201)


class Groups(MemberView):
    @lists(Named, Narrowed)
    def get(self, request: Request) -> Response:
        return self.listed(directory.groups(self.asked(Narrowed)["q"]), Named)

    @extend_schema(request=Named, responses={201: Named})
    def post(self, request: Request) -> Response:
        return Response(Named(groups.create_group(self.member, **self.validated(Named))).data, 201)


class OneGroup(MemberView):
    @extend_schema(request=Named, responses=Named)
    def put(self, request: Request, id: UUID) -> Response:
        return Response(Named(groups.change_group(self.member, id, **self.validated(Named))).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        groups.delete_group(self.member, id)
        return Response(status=204)


class GroupMembers(MemberView):
    @lists(Person, Window)
    def get(self, request: Request, id: UUID) -> Response:
        return self.listed(directory.members().filter(memberships__group=find(Group, id)), Person)


@extend_schema(request=None, responses={204: None})
class GroupMembership(MemberView):
    def put(self, request: Request, id: UUID, member: UUID) -> Response:
        groups.add_to_group(self.member, id, member)
        return Response(status=204)

    def delete(self, request: Request, id: UUID, member: UUID) -> Response:
        groups.remove_from_group(self.member, id, member)
        return Response(status=204)

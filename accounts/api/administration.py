from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import trail
from accounts.access import require_admin
from accounts.actions import sign_on, workspaces
from accounts.api.base import AdminView, MemberView
from accounts.api.listing import Window, lists
from accounts.errors import NotFound
from accounts.models import AuditEvent, SignOn, Workspace
from accounts.models.tenant import SHORTEST_AUDIT_DAYS


class WorkspaceBody(serializers.Serializer[Any]):
    slug = serializers.CharField(read_only=True)
    name = serializers.CharField(max_length=100, required=False)
    conversation_days = serializers.IntegerField(
        min_value=1, max_value=36500, allow_null=True, required=False
    )
    audit_days = serializers.IntegerField(
        min_value=SHORTEST_AUDIT_DAYS, max_value=36500, allow_null=True, required=False
    )


class Provider(serializers.Serializer[Any]):
    issuer = serializers.URLField(max_length=500)
    client_id = serializers.CharField(max_length=500)
    client_secret = serializers.CharField(max_length=4000, write_only=True, required=False)
    groups_claim = serializers.CharField(max_length=100, allow_blank=True, required=False)
    admits_newcomers = serializers.BooleanField(required=False)
    is_required = serializers.BooleanField(required=False)


class AuditFilter(Window):
    action = serializers.CharField(required=False, help_text="A prefix, such as `document`.")
    actor = serializers.CharField(required=False, help_text="Part of a name.")
    target = serializers.UUIDField(required=False)
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)


class Event(serializers.ModelSerializer[AuditEvent]):
    class Meta:
        model = AuditEvent
        fields = ("id", "created_at", "actor", "actor_name", "action", "target", "details")


class ThisWorkspace(MemberView):
    @extend_schema(responses=WorkspaceBody)
    def get(self, request: Request) -> Response:
        return Response(WorkspaceBody(Workspace.objects.get()).data)

    @extend_schema(request=WorkspaceBody, responses=WorkspaceBody)
    def patch(self, request: Request) -> Response:
        """Its name, and for how many days conversations and the audit log are kept."""
        changed = workspaces.change_workspace(self.member, **self.validated(WorkspaceBody))
        return Response(WorkspaceBody(changed).data)


class SignOnView(AdminView):
    @extend_schema(responses=Provider)
    def get(self, request: Request) -> Response:
        require_admin(self.member)
        if provider := SignOn.objects.first():
            return Response(Provider(provider).data)
        raise NotFound("provider")

    @extend_schema(request=Provider, responses=Provider)
    def put(self, request: Request) -> Response:
        """The workspace's OpenID Connect provider."""
        return Response(Provider(sign_on.set_sign_on(self.member, **self.validated(Provider))).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        sign_on.remove_sign_on(self.member)
        return Response(status=204)


class Audit(AdminView):
    @lists(Event, AuditFilter)
    def get(self, request: Request) -> Response:
        """Newest first."""
        return self.listed(trail.events(self.member, **self.asked(AuditFilter)), Event)

from django.urls import path

from accounts.api import administration, keys, people

urlpatterns = [
    path("me/", people.Me.as_view()),
    path("members/", people.Members.as_view()),
    path("members/<uuid:id>/", people.OneMember.as_view()),
    path("members/<uuid:id>/invitation/", people.Invitation.as_view()),
    path("groups/", people.Groups.as_view()),
    path("groups/<uuid:id>/", people.OneGroup.as_view()),
    path("groups/<uuid:id>/members/", people.GroupMembers.as_view()),
    path("groups/<uuid:id>/members/<uuid:member>/", people.GroupMembership.as_view()),
    path("service-accounts/", keys.ServiceAccounts.as_view()),
    path("keys/", keys.Keys.as_view()),
    path("keys/<uuid:id>/", keys.OneKey.as_view()),
    path("workspace/", administration.ThisWorkspace.as_view()),
    path("sign-on/", administration.SignOnView.as_view()),
    path("audit/", administration.Audit.as_view()),
]

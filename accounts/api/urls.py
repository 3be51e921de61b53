from django.urls import path

from accounts.api import people

urlpatterns = [
    path("service-accounts/", people.ServiceAccounts.as_view()),
    path("groups/", people.Groups.as_view()),
    path("groups/<uuid:id>/members/<uuid:member>/", people.GroupMembership.as_view()),
]

from django.urls import path

from accounts.views import account, audit, keys, people, resetting, sign_on, signing_in, workspace

outside_workspaces = [
    path("", signing_in.Home.as_view(), name="home"),
    path("sign-in/", signing_in.SignIn.as_view(), name="sign-in"),
    path("sign-out/", signing_in.SignOut.as_view(), name="sign-out"),
    path("join/<slug:slug>/<slug:secret>/", signing_in.Join.as_view(), name="join"),
    path("forgotten/", resetting.Forgotten.as_view(), name="forgotten"),
    path("reset/<uuid:id>/<slug:token>/", resetting.Reset.as_view(), name="reset"),
    path("sign-on/", sign_on.Begin.as_view(), name="sign-on"),
    path("sign-on/done/", sign_on.Finish.as_view(), name="signed-on"),
]
urlpatterns = [
    path("account/", account.Account.as_view(), name="account"),
    path("keys/", keys.Keys.as_view(), name="keys"),
    path("suggestions/", people.Suggestions.as_view(), name="suggestions"),
    path("admin/people/", people.People.as_view(), name="people"),
    path("admin/groups/", people.Groups.as_view(), name="groups"),
    path("admin/groups/<uuid:id>/", people.OneGroup.as_view(), name="group"),
    path("admin/service-accounts/", keys.ServiceAccounts.as_view(), name="service-accounts"),
    path("admin/sign-on/", sign_on.Settings.as_view(), name="settings-sign-on"),
    path("admin/audit/", audit.AuditLog.as_view(), name="audit"),
    path("admin/workspace/", workspace.WorkspaceSettings.as_view(), name="settings-workspace"),
]

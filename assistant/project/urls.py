from django.urls import URLPattern, URLResolver, include, path, re_path

from accounts.scim.views import Scim
from accounts.views.urls import outside_workspaces
from assistant.api import mcp, openai
from assistant.project import failures, reference
from assistant.views.first_run import SetUp

api: list[URLPattern | URLResolver] = [
    path("", include("search.api.urls")),
    path("", include("assistant.api.urls")),
    path("", include("accounts.api.urls")),
    path("schema/", reference.schema),
]
workspace_pages = [
    path("", include("assistant.views.urls")),
    path("", include("search.views.urls")),
    path("", include("accounts.views.urls")),
]
urlpatterns = [
    path("api/v1/", include(api)),
    path("w/<slug:workspace>/", include(workspace_pages)),
    path("v1/models", openai.Models.as_view()),
    path("v1/chat/completions", openai.ChatCompletions.as_view()),
    re_path("^mcp/?$", mcp.Mcp.as_view()),
    path("scim/v2/<path:path>", Scim.as_view()),
    path("api/", reference.page, name="api-reference"),
    path("set-up/<str:token>/", SetUp.as_view(), name="set-up"),
    *outside_workspaces,
]

handler400, handler404, handler500 = failures.bad_request, failures.not_found, failures.server_error

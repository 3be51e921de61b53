from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularJSONAPIView

from assistant.project import health

api: list[URLPattern | URLResolver] = [
    path("", include("accounts.api.urls")),
    path("", include("search.api.urls")),
    path("", include("assistant.api.urls")),
    path("schema/", SpectacularJSONAPIView.as_view(authentication_classes=[])),
]
workspace_pages = [
    path("", include("assistant.views.urls")),
    path("", include("search.views.urls")),
    path("", include("accounts.views.urls")),
]
urlpatterns = [
    path("api/v1/", include(api)),
    path("readyz", health.ready),
    path("w/<slug:workspace>/", include(workspace_pages)),
]

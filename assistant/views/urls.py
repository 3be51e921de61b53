from django.urls import path

from assistant.views import admin, asking, quality

urlpatterns = [
    path("", asking.NewConversation.as_view(), name="ask"),
    path("conversations/<uuid:id>/", asking.OldConversation.as_view(), name="conversation"),
    path("turns/<uuid:id>/", asking.Rating.as_view(), name="rating"),
    path("admin/", admin.InsightsPage.as_view(), name="insights"),
    path("admin/language-model/", admin.ModelPage.as_view(), name="settings-language-model"),
    path("admin/quality/", quality.Lab.as_view(), name="quality"),
    path("admin/evaluations/<uuid:id>/", quality.Report.as_view(), name="evaluation"),
]

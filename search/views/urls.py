from django.urls import path

from search.views import documents, indexes, library, ranking, search, sharing, sources

urlpatterns = [
    path("search/", search.Search.as_view(), name="search"),
    path("library/", library.Library.as_view(), name="library"),
    path("library/<uuid:id>/", library.OneCollection.as_view(), name="collection"),
    path("library/<uuid:id>/upload/", library.Upload.as_view(), name="upload"),
    path("library/<uuid:id>/sharing/", sharing.Sharing.as_view(), name="sharing"),
    path("library/<uuid:id>/managers/", sharing.Managers.as_view(), name="managers"),
    path("library/<uuid:id>/sources/", sources.Sources.as_view(), name="sources"),
    path("documents/<uuid:id>/", documents.Reading.as_view(), name="document"),
    path("documents/<uuid:id>/download/", documents.Download.as_view(), name="download"),
    path("documents/<uuid:id>/pages/<int:page>/", documents.Picture.as_view(), name="picture"),
    path("documents/<uuid:id>/manage/", documents.Managing.as_view(), name="manage-document"),
    path("documents/<uuid:id>/seen/", sharing.Sightings.as_view(), name="sightings"),
    path("admin/people/<uuid:id>/", sharing.Reach.as_view(), name="reach"),
    path("admin/models/", indexes.Models.as_view(), name="settings-models"),
    path("admin/ranking/", ranking.RankingSettings.as_view(), name="settings-ranking"),
]

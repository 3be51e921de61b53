from django.urls import path

from search.api import collections, documents, indexes, ranking, search, sharing, sources, versions

urlpatterns = [
    path("search/", search.SearchView.as_view()),
    path("ranking/", ranking.RankingView.as_view()),
    path("ranking/undo/", ranking.UndoRanking.as_view()),
    path("indexes/", indexes.Indexes.as_view()),
    path("indexes/switch/", indexes.Switch.as_view()),
    path("indexes/resume/", indexes.Resume.as_view()),
    path("reranker/", indexes.RerankerView.as_view()),
    path("collections/", collections.Collections.as_view()),
    path("collections/<uuid:id>/", collections.OneCollection.as_view()),
    path("collections/<uuid:id>/access/", sharing.CollectionAccess.as_view()),
    path("collections/<uuid:id>/managers/", sharing.CollectionManagers.as_view()),
    path("documents/", documents.Documents.as_view()),
    path("documents/bulk/", documents.BulkDocuments.as_view()),
    path("documents/<uuid:id>/", documents.OneDocument.as_view()),
    path("documents/<uuid:id>/text/", documents.DocumentText.as_view()),
    path("documents/<uuid:id>/retry/", documents.Retry.as_view()),
    path("documents/<uuid:id>/file/", versions.Original.as_view()),
    path("documents/<uuid:id>/versions/", versions.Versions.as_view()),
    path("documents/<uuid:id>/versions/<int:number>/restore/", versions.RollBack.as_view()),
    path("documents/<uuid:id>/access/", sharing.DocumentAccess.as_view()),
    path("documents/<uuid:id>/seen-by/", sharing.Sightings.as_view()),
    path("collections/<uuid:id>/sources/", sources.Sources.as_view()),
    path("sources/<uuid:id>/", sources.OneSource.as_view()),
    path("trash/<uuid:id>/", documents.Trashed.as_view()),
    path("members/<uuid:id>/access/", sharing.MemberAccess.as_view()),
]

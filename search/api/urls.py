from django.urls import path

from search.api import collections, documents, search, sharing

urlpatterns = [
    path("collections/", collections.Collections.as_view()),
    path("collections/<uuid:id>/", collections.OneCollection.as_view()),
    path("collections/<uuid:id>/access/", sharing.CollectionAccess.as_view()),
    path("documents/", documents.Documents.as_view()),
    path("documents/bulk/", documents.BulkDocuments.as_view()),
    path("documents/<uuid:id>/", documents.OneDocument.as_view()),
    path("documents/<uuid:id>/text/", documents.DocumentText.as_view()),
    path("documents/<uuid:id>/access/", sharing.DocumentAccess.as_view()),
    path("search/", search.SearchView.as_view()),
    path("ranking/", search.RankingView.as_view()),
]

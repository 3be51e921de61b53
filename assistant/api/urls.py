from django.urls import path

from assistant.api import administration, asking

urlpatterns = [
    path("ask/", asking.Ask.as_view()),
    path("conversations/", asking.Conversations.as_view()),
    path("conversations/<uuid:id>/", asking.OneConversation.as_view()),
    path("turns/<uuid:id>/feedback/", asking.TurnFeedback.as_view()),
    path("language-model/", administration.LanguageModelView.as_view()),
    path("language-model/test/", administration.Test.as_view()),
    path("insights/", administration.InsightsView.as_view()),
]

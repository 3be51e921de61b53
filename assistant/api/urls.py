from django.urls import path

from assistant.api import administration, asking, quality

urlpatterns = [
    path("ask/", asking.Ask.as_view()),
    path("conversations/", asking.Conversations.as_view()),
    path("conversations/<uuid:id>/", asking.OneConversation.as_view()),
    path("turns/<uuid:id>/feedback/", asking.TurnFeedback.as_view()),
    path("language-model/", administration.LanguageModelView.as_view()),
    path("language-model/test/", administration.Test.as_view()),
    path("insights/", administration.InsightsView.as_view()),
    path("question-sets/", quality.QuestionSets.as_view()),
    path("question-sets/<uuid:id>/", quality.OneQuestionSet.as_view()),
    path("evaluations/<uuid:id>/", quality.OneEvaluation.as_view()),
    path("diagnosis/", quality.WhyNotFound.as_view()),
]

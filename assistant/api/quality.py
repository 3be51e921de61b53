from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import find, require_admin
from accounts.api.base import AdminView, MemberView
from accounts.api.listing import lists
from accounts.models import Scope
from assistant.answering import MAX_QUESTION_LENGTH
from assistant.diagnosis import diagnose
from assistant.feedback import add_liked_questions
from search.actions import evaluations
from search.api.search import FiltersBody
from search.evaluation.questions import read_questions
from search.models import Evaluation, QuestionSet
from search.retrieval.filters import Filters


class QuestionsFile(serializers.Serializer[Any]):
    file = serializers.FileField(
        required=False, help_text="CSV or JSONL. Without one, answers marked as helpful are used."
    )


class QuestionSetBody(serializers.ModelSerializer[QuestionSet]):
    class Meta:
        model = QuestionSet
        fields = ("id", "name", "created_at")


class EvaluationBody(serializers.ModelSerializer[Evaluation]):
    class Meta:
        model = Evaluation
        fields = ("id", "status", "error", "report")


class Missing(serializers.Serializer[Any]):
    question = serializers.CharField(max_length=MAX_QUESTION_LENGTH)
    document = serializers.UUIDField()
    filters = FiltersBody(required=False)
    reader = serializers.UUIDField(required=False, help_text="A member whose permission to check.")


class StageBody(serializers.Serializer[Any]):
    name = serializers.CharField()
    passed = serializers.BooleanField()
    finding = serializers.CharField()
    advice = serializers.CharField(allow_blank=True)


class Diagnosis(serializers.Serializer[Any]):
    stages = StageBody(many=True)


class QuestionSets(AdminView):
    parser_classes = [MultiPartParser]

    @lists(QuestionSetBody)
    def get(self, request: Request) -> Response:
        require_admin(self.member)
        return self.listed(
            QuestionSet.objects.defer("questions").order_by("created_at"), QuestionSetBody
        )

    @extend_schema(request=QuestionsFile, responses={201: QuestionSetBody})
    def post(self, request: Request) -> Response:
        require_admin(self.member)
        if file := self.validated(QuestionsFile).get("file"):
            made = evaluations.add_question_set(self.member, file.name, read_questions(file))
        else:
            made = add_liked_questions(self.member)
        return Response(QuestionSetBody(made).data, 201)


class OneQuestionSet(AdminView):
    @extend_schema(request=None, responses={202: EvaluationBody})
    def post(self, request: Request, id: UUID) -> Response:
        """Start an evaluation, with the caller's permissions."""
        return Response(EvaluationBody(evaluations.start_evaluation(self.member, id)).data, 202)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        evaluations.delete_question_set(self.member, id)
        return Response(status=204)


class OneEvaluation(AdminView):
    @extend_schema(responses=EvaluationBody)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(EvaluationBody(find(Evaluation, id)).data)

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: UUID) -> Response:
        """Apply the fusion that it learned."""
        evaluations.apply_learned(self.member, id)
        return Response(status=204)


class WhyNotFound(MemberView):
    write_scope = Scope.READ
    in_transaction = False

    @extend_schema(request=Missing, responses=Diagnosis)
    def post(self, request: Request) -> Response:
        """Name the stage that lost a document."""
        asked = self.validated(Missing)
        filters = Filters(**asked.get("filters", {}))
        stages = diagnose(
            self.member, asked["question"], asked["document"], filters, asked.get("reader")
        )
        return Response(Diagnosis({"stages": stages}).data)

"""Labelled questions, and how search did on them. Each belongs to the member who made it."""

from django.db import models
from django.utils import timezone

from accounts.models import Member, TenantKey, TenantRecord
from search.models.documents import Status


class QuestionSet(TenantRecord):
    member = TenantKey(Member, related_name="+")
    name = models.CharField(max_length=200)
    questions = models.JSONField()  # As search.evaluation.questions.Labelled has them.


class Evaluation(TenantRecord):
    question_set = TenantKey(QuestionSet, related_name="evaluations")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    error = models.TextField(blank=True)
    leased_until = models.DateTimeField(default=timezone.now)
    report = models.JSONField(null=True)

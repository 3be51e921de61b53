from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from accounts.models import Member, TenantKey, TenantModel, TenantRecord


class Conversation(TenantRecord):
    """`collections` and `documents` are its scope. With both empty, everything is searched."""

    member = TenantKey(Member, related_name="+", db_index=False)
    title = models.CharField(max_length=200)
    collections = ArrayField(models.UUIDField(), default=list)
    documents = ArrayField(models.UUIDField(), default=list)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["member", "-updated_at"], name="conversations_by_time")]


class Feedback(models.TextChoices):
    UP = "up"
    DOWN = "down"


class Turn(TenantRecord):
    """A question, and what became of it. Nothing here comes from a document."""

    conversation = TenantKey(Conversation, related_name="turns")
    question = models.TextField()
    mode = models.CharField(max_length=10)
    answered = models.BooleanField()  # A written reply may have no supported sentence.
    notice = models.TextField(blank=True)
    found = ArrayField(models.BigIntegerField(), default=list)  # Chunks, best first.
    milliseconds = models.PositiveIntegerField()
    feedback = models.CharField(max_length=4, choices=Feedback, blank=True)
    feedback_reason = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["workspace", "-created_at"], name="turns_by_time")]


class Answer(TenantModel):
    """Apart from its turn, so that Postgres can withhold it once one of `documents` is hidden."""

    turn = TenantKey(Turn, related_name="+")
    documents = ArrayField(models.UUIDField())  # All that its words may have come from.
    query = models.TextField()
    text = models.TextField()
    citations = models.JSONField(encoder=DjangoJSONEncoder)
    unsupported = ArrayField(models.TextField())

    class Meta:
        indexes = [GinIndex(fields=["documents"], name="answers_by_document")]

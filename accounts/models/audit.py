"""Rows that the application can add to, but never change or remove."""

from django.contrib.postgres.fields import ArrayField
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from accounts.models.tenant import TenantModel, TenantRecord


class AuditEvent(TenantRecord):
    """Ids stand here without foreign keys, so that the record outlives what it is about."""

    actor = models.UUIDField(null=True)
    actor_name = models.CharField(max_length=254)
    action = models.CharField(max_length=60)
    target = models.UUIDField(null=True, db_index=True)
    details = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    class Meta:
        indexes = [models.Index(fields=["workspace", "-created_at"], name="audit_by_time")]


class Exposure(TenantModel):
    """Text of these document versions was shown to this member."""

    created_at = models.DateTimeField()
    member = models.UUIDField()
    via = models.CharField(max_length=20)
    versions = ArrayField(models.UUIDField())

    class Meta:
        indexes = [models.Index(fields=["workspace", "-created_at"], name="exposure_by_time")]

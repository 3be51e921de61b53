from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models.tenant import TenantModel


class Allowance(TenantModel):
    """What the operator lets a workspace reach and store. Its admins cannot change it."""

    folders = ArrayField(models.TextField(), default=list)
    private_networks = ArrayField(models.TextField(), default=list)
    max_documents = models.PositiveIntegerField(null=True)
    max_megabytes = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace"], name="one_allowance")]

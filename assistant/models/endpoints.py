from django.db import models

from accounts.models import TenantModel


class LanguageModel(TenantModel):
    """A workspace's own endpoint. With no `url`, the installation's is used."""

    url = models.CharField(max_length=500, blank=True)
    model = models.CharField(max_length=200, blank=True)
    sealed_key = models.TextField(blank=True)
    context_tokens = models.PositiveIntegerField(default=4096)
    monthly_tokens = models.PositiveBigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace"], name="one_language_model")]


class TokenUse(TenantModel):
    """Kept apart from conversations, so that deleting one gives no tokens back."""

    day = models.DateField()
    tokens = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "day"], name="one_day_of_use")]

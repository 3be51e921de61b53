"""Ways into a workspace."""

from django.db import models
from django.utils import timezone

from accounts.models.people import Member
from accounts.models.tenant import TenantKey, TenantModel


class Invitation(TenantModel):
    """Whoever holds its link can attach a sign-in to the member, once."""

    member = TenantKey(Member, related_name="+")
    digest = models.CharField(max_length=64)
    expires_at = models.DateTimeField()


class SignOn(TenantModel):
    """A workspace's OpenID Connect provider. Its word counts in this workspace alone."""

    issuer = models.CharField(max_length=500)
    trusted_since = models.DateTimeField(default=timezone.now)  # Earlier sessions stay ended.
    client_id = models.CharField(max_length=500)
    sealed_secret = models.TextField(blank=True)
    groups_claim = models.CharField(max_length=100, blank=True)
    admits_newcomers = models.BooleanField(default=False)
    is_required = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace"], name="one_sign_on")]

from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower

from accounts.models.tenant import TenantKey, TenantModel, TenantRecord


class User(AbstractBaseUser):
    """A person's sign-in, which may open several workspaces. accounts.passwords has the rules."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    email = models.EmailField(db_index=True)
    sealed_totp = models.TextField(blank=True)
    last_totp_step = models.BigIntegerField(default=0)

    objects = BaseUserManager["User"]()
    USERNAME_FIELD = "id"


class Member(TenantRecord):
    """A person or a service account in one workspace."""

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    email = models.EmailField(blank=True)
    name = models.CharField(max_length=200, blank=True)
    is_admin = models.BooleanField(default=False)
    is_service = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    deactivated_at = models.DateTimeField(null=True)  # Sessions from before it stay ended.
    subject = models.CharField(max_length=255, blank=True)  # At the sign-on provider.
    scim = models.JSONField(default=dict)  # What a directory sent, to give it back unchanged.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "workspace"], name="one_member_per_user"),
            models.UniqueConstraint(
                fields=["workspace", "email"],
                condition=~models.Q(email=""),
                name="one_member_per_email",
            ),
            models.UniqueConstraint(
                fields=["workspace", "subject"],
                condition=~models.Q(subject=""),
                name="one_member_per_subject",
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.email

    @property
    def has_signed_in(self) -> bool:
        return bool(self.user_id or self.subject)


class Group(TenantRecord):
    name = models.CharField(max_length=200)
    external_id = models.CharField(max_length=255, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("workspace", Lower("name"), name="one_group_per_name")
        ]

    def __str__(self) -> str:
        return self.name


class GroupMember(TenantModel):
    group = TenantKey(Group, related_name="memberships", db_index=False)
    member = TenantKey(Member, related_name="memberships")
    from_claim = models.BooleanField(default=False)  # The sign-on provider may take it back.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "member"], name="one_membership")]

from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower

from accounts.models.tenant import TenantKey, TenantModel, TenantRecord


class User(AbstractBaseUser):
    """A person's sign-in, which may open several workspaces and belongs to none of them."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    email = models.EmailField(unique=True)

    objects = BaseUserManager["User"]()
    USERNAME_FIELD = "email"


class Member(TenantRecord):
    """A person or a service account in one workspace."""

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    email = models.EmailField(blank=True)
    name = models.CharField(max_length=200, blank=True)
    is_admin = models.BooleanField(default=False)
    is_service = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "workspace"], name="one_member_per_user"),
            models.UniqueConstraint(
                fields=["workspace", "email"],
                condition=~models.Q(email=""),
                name="one_member_per_email",
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.email


class Group(TenantRecord):
    name = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint("workspace", Lower("name"), name="one_group_per_name")
        ]

    def __str__(self) -> str:
        return self.name


class GroupMember(TenantModel):
    group = TenantKey(Group, related_name="memberships", db_index=False)
    member = TenantKey(Member, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "member"], name="one_membership")]

"""Finding people and groups in the workspace of the member in context."""

from django.db.models import Q, QuerySet
from django.db.models.expressions import Value
from django.db.models.functions import Coalesce, Lower, NullIf

from accounts.models import Group, Member


def members(words: str = "") -> QuerySet[Member]:
    found = Member.objects.all()
    if words:
        found = found.filter(Q(name__icontains=words) | Q(email__icontains=words))
    return found.order_by(Lower(Coalesce(NullIf("name", Value("")), "email")), "id")


def groups(words: str = "") -> QuerySet[Group]:
    return Group.objects.filter(name__icontains=words).order_by(Lower("name"))

from django.db.models import Sum

from accounts.errors import TooLarge
from accounts.models import Allowance
from search.models import Document, Version


def require_room(versions: list[Version]) -> None:
    """The trash and old versions count. Belongs inside `changing_documents`."""
    allowance = Allowance.objects.first()
    if allowance is None or not versions:
        return
    new = sum(not version.document.newest_number for version in versions)
    most = allowance.max_documents
    if new and most is not None and Document.objects.count() + new > most:
        raise _over(f"{most:,} documents")
    if (most := allowance.max_megabytes) is not None:
        held = Version.objects.aggregate(size=Sum("size"))["size"] or 0
        if held + sum(version.size for version in versions) > most * 2**20:
            raise _over(f"{most:,} MB")


def _over(quota: str) -> TooLarge:
    return TooLarge(
        f"This workspace may hold {quota}. Erase documents, or ask the operator for more."
    )

from uuid import UUID

from accounts.models import Allowance
from accounts.tenancy import as_worker, release_connection


def allowance_of(workspace: UUID) -> Allowance:
    """Nothing, until the operator says otherwise. A slow request usually follows."""
    with as_worker(workspace):
        allowance = Allowance.objects.first() or Allowance()
    release_connection()
    return allowance

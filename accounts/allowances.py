from functools import cache
from uuid import UUID

import httpx

from accounts import outbound
from accounts.models import Allowance
from accounts.tenancy import as_worker, release_connection


def allowance_of(workspace: UUID) -> Allowance:
    """Nothing, until the operator says otherwise. A slow request usually follows."""
    with as_worker(workspace):
        allowance = Allowance.objects.first() or Allowance()
    release_connection()
    return allowance


def client_for(workspace: UUID) -> httpx.Client:
    """For addresses that the workspace's admins typed. It is shared, so leave it open."""
    return _shared_client(tuple(allowance_of(workspace).private_networks))


@cache
def _shared_client(private_networks: tuple[str, ...]) -> httpx.Client:
    return outbound.client(private_networks=private_networks)

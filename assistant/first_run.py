"""The link that creates the first workspace. It stops working as soon as there is one."""

from datetime import timedelta

from django.core import signing

from accounts.tenancy import all_workspaces

_SALT = "first run"
_VALID_FOR = timedelta(days=1)


def is_pending() -> bool:
    return not all_workspaces()


def link(base_url: str) -> str:
    return f"{base_url}/set-up/{signing.TimestampSigner(salt=_SALT).sign('1')}/"


def accepts(token: str) -> bool:
    try:
        signing.TimestampSigner(salt=_SALT).unsign(token, max_age=_VALID_FOR)
    except signing.BadSignature:
        return False
    return is_pending()

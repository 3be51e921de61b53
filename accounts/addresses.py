from django.conf import settings
from django.http import HttpRequest


def absolute(request: HttpRequest, path: str = "") -> str:
    """The path as people outside reach it."""
    return f"{settings.PUBLIC_URL or request.build_absolute_uri('/').rstrip('/')}{path}"


def for_terminal(path: str) -> str:
    """A command has no request to learn the address from."""
    left = settings.INSTALLATION.address_file
    local = left.read_text() if left.exists() else "http://127.0.0.1:8000"
    return f"{settings.PUBLIC_URL or local}{path}"

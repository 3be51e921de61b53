from django.conf import settings
from django.http import HttpRequest


def absolute(request: HttpRequest, path: str = "") -> str:
    """The path as people outside reach it."""
    return f"{settings.PUBLIC_URL or request.build_absolute_uri('/').rstrip('/')}{path}"

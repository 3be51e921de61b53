from django.http import HttpRequest, JsonResponse

from accounts.database import execute


def ready(request: HttpRequest) -> JsonResponse:
    """The models are loaded before the first request is taken, so only Postgres is in doubt."""
    execute("SELECT is_worker()")
    return JsonResponse({"detail": "Ready."})


def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": "Running."})

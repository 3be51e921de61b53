"""Probes. They come before all else, since a load balancer asks by address, and under load."""

from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponseBase, JsonResponse

from accounts.database import drop_dead_connections, execute

Respond = Callable[[HttpRequest], HttpResponseBase]


def probes(get_response: Respond) -> Respond:
    def respond(request: HttpRequest) -> HttpResponseBase:
        if request.path == "/healthz":
            return JsonResponse({"detail": "Running."})
        return _readiness() if request.path == "/readyz" else get_response(request)

    return respond


def _readiness() -> JsonResponse:
    """The models are loaded before the first request is taken, so only Postgres is in doubt."""
    try:
        execute("SELECT is_worker()")
    except Error:
        drop_dead_connections()
        return JsonResponse({"detail": "The database is unavailable."}, status=503)
    return JsonResponse({"detail": "Ready."})

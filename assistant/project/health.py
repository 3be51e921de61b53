"""What monitors ask for. It comes before all else, since they ask by address, and under load."""

from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponseBase, JsonResponse

from accounts.database import drop_dead_connections, execute
from assistant.project import metrics

Respond = Callable[[HttpRequest], HttpResponseBase]


def _alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": "Running."})


def _ready(request: HttpRequest) -> JsonResponse:
    """The models are loaded before the first request is taken, so only Postgres is in doubt."""
    execute("SELECT is_worker()")
    return JsonResponse({"detail": "Ready."})


_PROBES: dict[str, Respond] = {"/healthz": _alive, "/readyz": _ready, "/metrics": metrics.view}


def probes(get_response: Respond) -> Respond:
    def respond(request: HttpRequest) -> HttpResponseBase:
        if request.path not in _PROBES:
            return get_response(request)
        try:
            return _PROBES[request.path](request)
        except Error:
            drop_dead_connections()
            return JsonResponse({"detail": "The database is unavailable."}, status=503)

    return respond

"""What every request passes through: an id, limits on size and load, and a count."""

import logging
import re
import secrets
import threading
from collections.abc import Callable
from time import perf_counter

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from accounts.database import drop_dead_connections
from accounts.tenancy import release_connection
from assistant.launcher.roles import SPARE_THREADS, STREAMS
from assistant.project import logs, metrics
from assistant.project.failures import refusal
from search import storage
from search.parsing import MAX_FILE_BYTES

logger = logging.getLogger(__name__)

LARGEST_BODY = MAX_FILE_BYTES + 2**20
_GIVEN_ID = re.compile(r"[\w-]{8,64}", re.ASCII)
_ASKS = re.compile(r"/api/v1/ask/|/v1/chat/completions|/mcp/?|/w/[^/]+/(conversations/[^/]+/)?")
# Together fewer than the server's threads, so that one is always free to say no.
_answers = threading.Semaphore(STREAMS)
_others = threading.Semaphore(SPARE_THREADS - 8)


class Gate:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started, given = perf_counter(), request.META.get("HTTP_X_REQUEST_ID", "")
        logs.request_id.set(given if _GIVEN_ID.fullmatch(given) else secrets.token_hex(8))
        response = self._admit(request)
        response["X-Request-ID"] = logs.request_id.get()
        # The route, not the path: some paths hold a secret.
        route = request.resolver_match.route if request.resolver_match else "none"
        seconds = perf_counter() - started
        metrics.count(route, response.status_code, seconds)
        logger.info(
            "%s /%s %d %.0f ms", request.method, route, response.status_code, 1000 * seconds
        )
        return response

    def _admit(self, request: HttpRequest) -> HttpResponseBase:
        length = request.META.get("CONTENT_LENGTH") or "0"
        if length.isdecimal() and int(length) > LARGEST_BODY:
            return refusal(
                request, 413, f"That is larger than the limit of {MAX_FILE_BYTES >> 20} MB."
            )
        slots = _answers if request.method == "POST" and _ASKS.fullmatch(request.path) else _others
        if not slots.acquire(blocking=False):
            return _later(request, "Citewell is overloaded. Try again in a moment.")
        try:
            response = self._get_response(request)
        except BaseException:
            slots.release()
            raise
        release_connection()  # The reader may be slow.
        response._resource_closers.append(slots.release)  # type: ignore[attr-defined]
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            logger.warning("The database is unavailable", exc_info=error)
            drop_dead_connections()
            return _later(request, "The database is unavailable or full. Try again in a moment.")
        if isinstance(error, storage.FAILURES):
            logger.warning("The file store is unavailable", exc_info=error)
            # A bucket's own words would give its address away.
            cause = getattr(error, "strerror", None) or type(error).__name__
            return _later(request, f"The file store is unavailable: {cause}.")
        return None


def _later(request: HttpRequest, reason: str) -> HttpResponse:
    response = refusal(request, 503, reason)
    response["Retry-After"] = "1"
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response

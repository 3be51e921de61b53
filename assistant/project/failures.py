"""What Django shows when no view could answer: JSON for programs, a page for people."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

FOR_PROGRAMS = ("/api/v1/", "/v1/", "/mcp", "/scim/", "/metrics")


def refusal(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    if request.path.startswith(FOR_PROGRAMS):
        return JsonResponse({"detail": reason}, status=status)
    return render(None, "refused.html", {"reason": reason}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = "The request is malformed, or is for a host that CITEWELL_PUBLIC_URL does not name."
    return refusal(request, 400, reason)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, 404, "There is nothing at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal(request, 500, "Something went wrong in Citewell. Its log has the details.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal(request, 403, "This form is out of date. Go back, reload it and try again.")

"""Why an endpoint gave no answer, in words that an admin can act on."""

import httpx

from accounts.outbound import retry_after

RETRIED_STATUSES = {408, 409, 429}
CAUSES = {
    401: "The endpoint refused the key.",
    402: "The account at the endpoint has no credit left.",
    403: "The key may not use this model.",
    404: "The endpoint does not know this address or model. Most addresses end in /v1.",
    429: "The endpoint is limiting how often it is called.",
}


class EndpointFailure(Exception):
    def __init__(self, reason: str, *, transient: bool = False, wait: float = 0) -> None:
        super().__init__(reason)
        self.transient = transient
        self.wait = wait


def from_response(response: httpx.Response, said: str) -> EndpointFailure:
    status = response.status_code
    if "insufficient_quota" in said:
        return EndpointFailure(CAUSES[402])
    if "exceed_context_size" in said or "context_length_exceeded" in said:
        return EndpointFailure("The prompt did not fit the model. Lower the context size.")
    cause = CAUSES.get(status, f"The endpoint answered with status {status}.")
    return EndpointFailure(
        f"{cause} It said: {said}" if said else cause,
        transient=status in RETRIED_STATUSES or status >= 500,
        wait=retry_after(response.headers) or 0,
    )


def from_transport(error: Exception) -> EndpointFailure:
    if isinstance(error, httpx.TimeoutException):
        return too_slow()
    if isinstance(error, httpx.LocalProtocolError | UnicodeError):
        # Their messages repeat the offending header, which holds the key.
        return EndpointFailure("The address or key holds a character that cannot be sent.")
    return EndpointFailure(
        f"The connection to the endpoint failed: {error}",
        transient=isinstance(error, httpx.NetworkError | httpx.RemoteProtocolError),
    )


def too_slow() -> EndpointFailure:
    return EndpointFailure("The endpoint took too long to answer.")

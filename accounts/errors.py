"""How an action says no. Pages, the API and commands each show the message as it is."""


class Refused(Exception):
    status = 400


class Forbidden(Refused):
    """The member may see this, but not do that to it."""

    status = 403


class NotFound(Refused):
    """Hidden and missing look the same."""

    status = 404

    def __init__(self, thing: str) -> None:
        super().__init__(f"There is no such {thing}.")


class Conflict(Refused):
    status = 409


class TooLarge(Refused):
    status = 413


class TooMany(Refused):
    status = 429

    def __init__(self, reason: str, retry_after: int) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class Unavailable(Refused):
    status = 503

"""One JSON object a line, with no text of any document or question."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

request_id: ContextVar[str] = ContextVar("request_id", default="")
# These put a path or an exception's own words into the message.
_FIXED_MESSAGES = {
    "django.request": "A request failed",
    "django.security.DisallowedHost": "A request named a host that CITEWELL_PUBLIC_URL does not",
    "celery.app.trace": "A task failed",
}
_FAILED_IN_GUNICORN = "Error handling request"  # Its path and query follow.


class JsonLines(logging.Formatter):
    """An exception's message can quote its input, so only its type and its place are kept."""

    def format(self, record: logging.LogRecord) -> str:
        is_request = str(record.msg).startswith(_FAILED_IN_GUNICORN)
        source = "django.request" if is_request else record.name
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _FIXED_MESSAGES.get(source) or record.getMessage(),
            "request": request_id.get(),
        }
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(record.exc_info[2])
            entry["error"] = type(error).__name__
            entry["code"] = getattr(error.__cause__, "sqlstate", None) or getattr(
                error, "errno", None
            )
            entry["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps({name: value for name, value in entry.items() if value})

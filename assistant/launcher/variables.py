"""Every setting. docs/configuration.md is written from this table."""

import os
import re
from typing import NamedTuple

from assistant.launcher.errors import CannotStart


class Variable(NamedTuple):
    meaning: str
    default: str = ""
    unset: str = ""  # What happens without it, where no plain value says so.


VARIABLES = {
    "CITEWELL_DATA_DIR": Variable("All state", unset="`~/.local/share/citewell`"),
    "CITEWELL_DOWNLOADS_DIR": Variable("Programs and models", unset="`downloads` in it"),
    "CITEWELL_PUBLIC_URL": Variable(
        "The address that people use, with no path. With `https://`, cookies are secure, and "
        "browsers keep to HTTPS for that host and those under it, for a year"
    ),
    "CITEWELL_SECRET_KEY": Variable(
        "Signs sessions and encrypts stored credentials. The same for every command and host",
        unset="Generated",
    ),
    "DATABASE_URL": Variable("Postgres, as the role that owns the tables", unset="Embedded"),
    "CITEWELL_APP_DATABASE_URL": Variable(
        "Postgres, as the restricted role", unset="A role that Citewell makes"
    ),
    "CITEWELL_UNPREPARED": Variable(
        "Set to 1 behind a pooler that cannot carry prepared statements", "0"
    ),
    "REDIS_URL": Variable("Redis, for messages and counters", unset="Embedded"),
    "CITEWELL_S3_URL": Variable(
        "`https://KEY:SECRET@HOST/BUCKET`, for uploads", unset="`files` in the data directory"
    ),
    "CITEWELL_S3_REGION": Variable("The bucket's region", "us-east-1"),
    "CITEWELL_LLM_URL": Variable(
        "An OpenAI-compatible endpoint, such as `http://127.0.0.1:11434/v1`"
    ),
    "CITEWELL_LLM_MODEL": Variable("The model's name there"),
    "CITEWELL_LLM_KEY": Variable("Its key, if it needs one"),
    "CITEWELL_LLM_CONTEXT_TOKENS": Variable("No more than the server gives the model", "4096"),
    "CITEWELL_EXTRA_MODELS": Variable(
        "More local models that admins may choose: names or folders, with commas"
    ),
    "CITEWELL_SMTP_URL": Variable(
        "`smtp://USER:PASSWORD@HOST:587` or `smtps://`. Mail also needs the public address"
    ),
    "CITEWELL_MAIL_FROM": Variable("The sender of mail", unset="`citewell@` the public host"),
    "CITEWELL_REQUESTS_A_MINUTE": Variable("For each key, or each member at a browser", "15000"),
    "CITEWELL_WORKSPACE_REQUESTS_A_MINUTE": Variable("For each workspace", "60000"),
    "CITEWELL_METRICS_TOKEN": Variable("Turns `/metrics` on"),
    "CITEWELL_LOG_REQUESTS": Variable("Set to 1 to log every request", "0"),
}


_POSTGRES = "postgresql://USER:PASSWORD@HOST/NAME"
# An example of each address, and what it must match.
_ADDRESSES = {
    "CITEWELL_PUBLIC_URL": ("https://HOST, with no path", r"https?://[^/?#@]+/?"),
    "DATABASE_URL": (_POSTGRES, r"postgres(ql)?://[^/?#]*/[^/?#@]+(\?.*)?"),
    "CITEWELL_APP_DATABASE_URL": (_POSTGRES, r"postgres(ql)?://[^/?#]+@[^/?#]*/[^/?#@]+(\?.*)?"),
    "REDIS_URL": ("redis://:PASSWORD@HOST", r"(rediss?|unix)://.+"),
    # With no key, boto3 would go looking for one, at the cloud's metadata address too.
    "CITEWELL_S3_URL": ("https://KEY:SECRET@HOST/BUCKET", r"https?://[^/:]+:[^/?#]+@[^/]+/[^/]+/?"),
    "CITEWELL_LLM_URL": ("https://HOST/v1", r"https?://.+"),
    "CITEWELL_SMTP_URL": ("smtp://USER:PASSWORD@HOST:587", r"smtps?://[^/?#]+/?"),
}


def setting(name: str) -> str:
    value = os.environ.get(name) or VARIABLES[name].default
    example, pattern = _ADDRESSES.get(name, ("", "(?s).*"))
    if value and not re.fullmatch(pattern, value):
        advice = " Percent-encode any / ? # or @ in the password." * ("@" in example)
        raise CannotStart(f"{name} must look like {example}.{advice}")
    return value


def number(name: str) -> int:
    if not (text := setting(name)).isdecimal():
        raise CannotStart(f"{name} must be a whole number, not {text!r}.")
    return int(text)

"""Every setting. docs/configuration.md is written from this table."""

import os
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
        "The address that people use. With `https://`, cookies are secure and HSTS is on"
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


def setting(name: str) -> str:
    return os.environ.get(name) or VARIABLES[name].default


def number(name: str) -> int:
    if not (text := setting(name)).isdecimal():
        raise CannotStart(f"{name} must be a whole number, not {text!r}.")
    return int(text)

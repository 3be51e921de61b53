"""Django's settings."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from django.utils.csp import CSP
from psycopg.conninfo import conninfo_to_dict

from assistant.launcher.installation import Installation
from assistant.launcher.variables import number, setting

INSTALLATION = Installation.from_environment()
SECRET_KEY = INSTALLATION.secret_key
MODELS_DIR = INSTALLATION.models_dir
TESSERACT = INSTALLATION.tesseract
EXTRA_MODELS = list(filter(None, map(str.strip, setting("CITEWELL_EXTRA_MODELS").split(","))))
LLM_URL = setting("CITEWELL_LLM_URL")
LLM_MODEL = setting("CITEWELL_LLM_MODEL")
LLM_KEY = setting("CITEWELL_LLM_KEY")
LLM_CONTEXT_TOKENS = number("CITEWELL_LLM_CONTEXT_TOKENS")

# Addresses

PUBLIC_URL = setting("CITEWELL_PUBLIC_URL").rstrip("/")
_bound_host = urlsplit("//" + os.environ.get("CITEWELL_BOUND_TO", "")).hostname or "localhost"
_host = urlsplit(PUBLIC_URL).hostname or _bound_host
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", "*" if _host in {"0.0.0.0", "::"} else _host]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 86400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# The application

INSTALLED_APPS = [
    "assistant",
    "search",
    "accounts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "assistant.project.health.probes",
    "assistant.project.requests.Gate",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
ROOT_URLCONF = "assistant.project.urls"
TIME_ZONE = "UTC"
USE_I18N = False

_package = Path(__file__).parents[1]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package, and a checkout beside it.
        "DIRS": [_package / "templates", _package.parent / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATIC_ROOT = _package / "static"
STATICFILES_FINDERS: list[str] = []
SECURE_CSP = {
    "default-src": [CSP.NONE],
    "script-src": [CSP.SELF],
    "style-src": [CSP.SELF],
    "img-src": [CSP.SELF],
    "font-src": [CSP.SELF],
    "connect-src": [CSP.SELF],
    "form-action": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}

# Signing in

AUTH_USER_MODEL = "accounts.User"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}", "OPTIONS": options}
    for name, options in [
        ("MinimumLengthValidator", {"min_length": 10}),
        ("CommonPasswordValidator", {}),
        ("UserAttributeSimilarityValidator", {}),
    ]
]
PASSWORD_RESET_TIMEOUT = 3600
LOGIN_URL = "sign-in"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CSRF_FAILURE_VIEW = "assistant.project.failures.stale_form"

_smtp = urlsplit(setting("CITEWELL_SMTP_URL"))
SMTP_HOST = _smtp.hostname or ""
_mailer = {
    "host": SMTP_HOST,
    "port": _smtp.port or (465 if _smtp.scheme == "smtps" else 587),
    "username": unquote(_smtp.username or ""),
    "password": unquote(_smtp.password or ""),
    "use_ssl": _smtp.scheme == "smtps",
    "use_tls": _smtp.scheme == "smtp" and bool(_smtp.username),  # No password in the clear.
    "timeout": 10,
}
MAILERS = {"default": {"OPTIONS": _mailer}}
DEFAULT_FROM_EMAIL = setting("CITEWELL_MAIL_FROM") or f"citewell@{_host}"

# The API

REQUESTS_A_MINUTE = number("CITEWELL_REQUESTS_A_MINUTE")
WORKSPACE_REQUESTS_A_MINUTE = number("CITEWELL_WORKSPACE_REQUESTS_A_MINUTE")
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 2**20
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.api.authentication.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["accounts.api.formats.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["accounts.api.formats.JsonRenderer"],
    "DEFAULT_SCHEMA_CLASS": "accounts.api.description.Described",
    "EXCEPTION_HANDLER": "accounts.api.errors.handle",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Citewell",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": [],
    "APPEND_COMPONENTS": {"securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
}

# Storage

_prepare_threshold = None if number("CITEWELL_UNPREPARED") else 5


def _database(url: str, **options: Any) -> dict[str, Any]:
    parameters = conninfo_to_dict(url)
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": parameters.pop("dbname"),
        # Django switches prepared statements off, and accounts.database depends on them.
        "OPTIONS": {"prepare_threshold": _prepare_threshold, **parameters, **options},
    }


DATABASES = {
    "default": _database(
        INSTALLATION.database_url, pool={"min_size": 1, "max_size": 16, "timeout": 5}
    )
}
if INSTALLATION.owner_database_url:
    DATABASES["owner"] = _database(INSTALLATION.owner_database_url)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STORAGES: dict[str, Any] = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": INSTALLATION.files_dir},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if (_bucket := urlsplit(setting("CITEWELL_S3_URL"))).netloc:
    from botocore.config import Config

    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "endpoint_url": f"{_bucket.scheme}://{_bucket.netloc.rpartition('@')[2]}",
            "bucket_name": _bucket.path.strip("/"),
            "access_key": unquote(_bucket.username or ""),
            "secret_key": unquote(_bucket.password or ""),
            "region_name": setting("CITEWELL_S3_REGION"),
            # By default, a silent store would hold a request for five minutes.
            "client_config": Config(
                connect_timeout=5, read_timeout=20, retries={"max_attempts": 1}
            ),
            "max_memory_size": 8 * 2**20,
        },
    }

# Watching it

METRICS_TOKEN = setting("CITEWELL_METRICS_TOKEN")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "assistant.project.logs.JsonLines"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "gunicorn.error": {"handlers": [], "propagate": True},
        "assistant": {"level": "INFO" if number("CITEWELL_LOG_REQUESTS") else "WARNING"},
    },
}

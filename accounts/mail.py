import logging

from django.conf import settings
from django.core.mail import send_mail

logger = logging.getLogger(__name__)


def is_set_up() -> bool:
    """A link in a mail needs an address that no request's Host header can choose."""
    return bool(settings.SMTP_HOST and settings.PUBLIC_URL)


def send_link(to: str, subject: str, path: str) -> bool:
    if not is_set_up():
        return False
    subject = " ".join(subject.split())
    try:
        send_mail(subject, f"{subject}:\n\n{settings.PUBLIC_URL}{path}\n", None, [to])
    except OSError as error:
        logger.warning("The mail server refused a message: %s", type(error).__name__)
        return False
    return True

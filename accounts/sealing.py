"""Encrypts the credentials that workspaces store, with a key kept outside the database."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from accounts.errors import Refused


def seal(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode() if secret else ""


def unseal(sealed: str) -> str:
    try:
        return _cipher().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        raise Refused(
            "The key that this was stored with is lost. Ask the operator for help."
        ) from None


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("sealing", "", algorithm="sha256").digest()))

"""Sign-ins by email and password.

An admin can invite any address, so an address proves nothing: several sign-ins may share one, and
only the password tells them apart. Nobody can then take over or detect another's sign-in.
"""

import pyotp
from django.contrib.auth import password_validation
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.utils import timezone

from accounts import throttling
from accounts.errors import Refused
from accounts.models import User
from accounts.sealing import seal, unseal


def user_with(email: str, password: str) -> User | None:
    email = email.lower()
    throttling.count_attempt(email)
    users = list(User.objects.filter(email=email).order_by("-last_login"))
    if not users:
        make_password(password)  # An unknown address takes as long as a wrong password.
    user = next((user for user in users if user.check_password(password)), None)
    # With a namesake, one's own password would buy more guesses at the other's.
    if user and len(users) == 1:
        throttling.forget_attempts(email)
    return user


def new_user(email: str, password: str) -> User:
    user = User(email=email.lower())
    set_password(user, password)
    return user


def set_password(user: User, password: str) -> None:
    """Ends the user's other sessions."""
    try:
        password_validation.validate_password(password, user)
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
    user.set_password(password)
    user.save()


def confirm_password(user: User, password: str) -> None:
    throttling.count_attempt(str(user.id))
    if not user.check_password(password):
        raise Refused("That is not your current password.")
    throttling.forget_attempts(str(user.id))


def check_code(user: User, code: str, secret: str = "") -> None:
    """A code from an authenticator app works once. `secret` is one that is being set up."""
    throttling.count_attempt(f"code {user.id}")
    totp = pyotp.TOTP(secret or unseal(user.sealed_totp))
    now = totp.timecode(timezone.now())
    for step in (now - 1, now, now + 1):
        unused = User.objects.filter(id=user.id, last_totp_step__lt=step)
        matches = pyotp.utils.strings_equal(totp.generate_otp(step), code.replace(" ", ""))
        if matches and unused.update(last_totp_step=step):
            throttling.forget_attempts(f"code {user.id}")
            return
    raise Refused("That code is wrong, or has been used. Enter the next one.")


def set_totp(user: User, secret: str) -> None:
    user.sealed_totp = seal(secret)
    user.save(update_fields=["sealed_totp"])

from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from accounts.authentication import use_key
from accounts.models import ApiKey, Member


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Member, ApiKey]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise exceptions.NotAuthenticated("Send a key as `Authorization: Bearer KEY`.")
        key = use_key(secret.strip())
        if key is None:
            raise exceptions.AuthenticationFailed("This key is unknown, expired or revoked.")
        return key.member, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"

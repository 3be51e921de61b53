"""OpenID Connect's code flow with PKCE, through the workspace's guarded client."""

import hashlib
import secrets
from typing import Any, TypedDict
from urllib.parse import quote

import httpx
import jwt
from django.utils.http import urlsafe_base64_encode

from accounts import outbound
from accounts.allowances import client_for
from accounts.errors import Refused
from accounts.models import SignOn
from accounts.sealing import unseal

ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "ES256", "ES384", "EdDSA"]


class Attempt(TypedDict):
    """Kept in the session between leaving for the provider and coming back."""

    state: str
    nonce: str
    verifier: str
    redirect_uri: str


def begin(provider: SignOn, redirect_uri: str) -> tuple[str, Attempt]:
    """Where to send the browser."""
    state, nonce, verifier = (secrets.token_urlsafe(48) for _ in range(3))
    described = _discover(provider)
    offers_groups = provider.groups_claim and "groups" in described.get("scopes_supported", [])
    asked = {
        "response_type": "code",
        "client_id": provider.client_id,
        "redirect_uri": redirect_uri,
        "scope": "openid email profile" + (" groups" if offers_groups else ""),
        "state": state,
        "nonce": nonce,
        "code_challenge": urlsafe_base64_encode(hashlib.sha256(verifier.encode()).digest()),
        "code_challenge_method": "S256",
    }
    url = httpx.URL(described["authorization_endpoint"]).copy_merge_params(asked)
    return str(url), Attempt(state=state, nonce=nonce, verifier=verifier, redirect_uri=redirect_uri)


def finish(provider: SignOn, attempt: Attempt, code: str) -> dict[str, Any]:
    """The person's verified claims."""
    described = _discover(provider)
    tokens = _exchange(provider, described, attempt, code)
    try:
        keys = jwt.PyJWKSet.from_dict(_call(provider, described["jwks_uri"]))
        key_id = jwt.get_unverified_header(tokens["id_token"]).get("kid")
        claims: dict[str, Any] = jwt.decode(
            tokens["id_token"],
            (keys[key_id] if key_id else keys.keys[0]).key,
            ALGORITHMS,
            audience=provider.client_id,
            issuer=described["issuer"],
            leeway=60,
            options={"require": ["exp", "sub", "nonce"]},
        )
    except (jwt.PyJWTError, KeyError, TypeError) as error:
        raise Refused(f"The provider's ID token is not valid: {error}") from None
    if claims["nonce"] != attempt["nonce"] or not 0 < len(claims["sub"]) <= 255:
        raise Refused("The provider's ID token is for another sign-in.")
    # Some providers keep the ID token thin.
    if {"email", provider.groups_claim or "email"} - claims.keys() and (
        url := described.get("userinfo_endpoint")
    ):
        more = _call(provider, url, headers={"Authorization": f"Bearer {tokens['access_token']}"})
        claims = more | claims if more.get("sub") == claims["sub"] else claims
    return claims


def _exchange(
    provider: SignOn, described: dict[str, Any], attempt: Attempt, code: str
) -> dict[str, Any]:
    form = {
        "grant_type": "authorization_code",
        "code": code,
        "redirect_uri": attempt["redirect_uri"],
        "code_verifier": attempt["verifier"],
    }
    secret, headers = unseal(provider.sealed_secret), {}
    methods = described.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
    if secret and "client_secret_basic" in methods:
        basic = httpx.BasicAuth(quote(provider.client_id, safe=""), quote(secret, safe=""))
        headers["Authorization"] = basic._auth_header
    else:
        form |= {"client_id": provider.client_id} | ({"client_secret": secret} if secret else {})
    return _call(provider, described["token_endpoint"], method="POST", data=form, headers=headers)


def _discover(provider: SignOn) -> dict[str, Any]:
    issuer = provider.issuer.rstrip("/")
    described = _call(provider, f"{issuer}/.well-known/openid-configuration")
    if str(described.get("issuer")).rstrip("/") != issuer:
        raise Refused(f"The provider calls itself {described.get('issuer')}, not {issuer}.")
    for name in ("authorization_endpoint", "token_endpoint", "jwks_uri"):
        if not str(described.get(name)).startswith(("https://", "http://")):
            raise Refused(f"The provider's description has no {name}.")
    return described


def _call(provider: SignOn, url: str, **options: Any) -> dict[str, Any]:
    client = client_for(provider.workspace_id)
    try:
        reply = outbound.download(
            client, url, max_bytes=1_000_000, max_seconds=20, follow_redirects=False, **options
        )
        body = dict(reply.json())
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Refused(f"The provider could not be reached: {error}") from None
    except ValueError, TypeError:
        raise Refused(f"The provider did not answer with JSON at {url}.") from None
    if not reply.is_success:
        raise Refused(f"The provider refused: {body.get('error_description') or body.get('error')}")
    return body

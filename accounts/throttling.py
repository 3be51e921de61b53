"""Counts in Redis, so that a limit holds across processes and hosts."""

import hashlib
import time
from contextlib import suppress
from functools import cache

import redis
from django.conf import settings

from accounts.errors import TooMany, Unavailable
from accounts.models import Member

ATTEMPTS = 10
ATTEMPT_WINDOW = 15 * 60

_COUNT = """
    local counts = {}
    for position, key in ipairs(KEYS) do
        counts[position] = redis.call('INCR', key)
        if counts[position] == 1 then redis.call('EXPIRE', key, ARGV[1]) end
    end
    return counts
"""


def count_request(member: Member, caller: object) -> None:
    """`caller` is the key, or the member at a browser. With Redis down, searching goes on."""
    minute, second = divmod(int(time.time()), 60)
    limits = {
        "this caller": (caller, settings.REQUESTS_A_MINUTE),
        "this workspace": (member.workspace_id, settings.WORKSPACE_REQUESTS_A_MINUTE),
    }
    with suppress(redis.RedisError):
        counts = _count([f"requests:{who}:{minute}" for who, _ in limits.values()], 60)
        for count, (name, (_, limit)) in zip(counts, limits.items(), strict=True):
            if count > limit:
                raise TooMany(f"The limit for {name} is {limit:,} requests a minute.", 60 - second)


def count_attempt(subject: str) -> None:
    """Call before trying a password or a code, so that parallel guesses count too."""
    try:
        [count] = _count([_attempts_key(subject)], ATTEMPT_WINDOW)
    except redis.RedisError:
        raise Unavailable("Signing in is unavailable for a moment. Try again.") from None
    if count > ATTEMPTS:
        raise TooMany("Too many attempts. Try again in 15 minutes.", ATTEMPT_WINDOW)


def forget_attempts(subject: str) -> None:
    with suppress(redis.RedisError):
        connection().delete(_attempts_key(subject))


@cache
def connection() -> redis.Redis:
    return redis.Redis.from_url(settings.INSTALLATION.redis_url, socket_timeout=1, retry=None)


def _attempts_key(subject: str) -> str:
    return f"attempts:{hashlib.sha256(subject.encode()).hexdigest()}"


def _count(keys: list[str], seconds: int) -> list[int]:
    return list(connection().eval(_COUNT, len(keys), *keys, str(seconds)))

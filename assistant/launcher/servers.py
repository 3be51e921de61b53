"""The embedded servers, shared by every command that runs on one data directory."""

import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from assistant.launcher import data_format, programs
from assistant.launcher.daemon import Daemon
from assistant.launcher.embedded_postgres import Postgres
from assistant.launcher.embedded_redis import Redis
from assistant.launcher.errors import CannotStart
from assistant.launcher.installation import Installation
from assistant.launcher.locks import is_locked, locked


@contextmanager
def running(installation: Installation) -> Iterator[None]:
    """The first command to enter starts the servers, and the last to leave stops them."""
    data_format.require_readable(installation)
    programs.ensure_installed(installation)
    try:
        with locked(_lock(installation, "users"), fcntl.LOCK_SH):
            ensure_started(installation)
            yield
    finally:
        with locked(_lock(installation, "changes")):
            if not in_use(installation):
                for server in _embedded(installation):
                    server.stop()


def ensure_started(installation: Installation) -> None:
    """Starts whichever server is not running. Call it only inside `running`."""
    with locked(_lock(installation, "changes")):
        for server in _embedded(installation):
            _link_socket_root(installation)
            server.ensure_started()


def in_use(installation: Installation) -> bool:
    return is_locked(_lock(installation, "users"))


def _embedded(installation: Installation) -> Iterator[Daemon]:
    if installation.embeds_redis:
        yield Redis(installation)
    if installation.embeds_postgres:
        yield Postgres(installation)


def _lock(installation: Installation, name: str) -> Path:
    return installation.data_dir / "locks" / name


def _link_socket_root(installation: Installation) -> None:
    link = installation.socket_root
    if link == installation.data_dir:
        return
    link.parent.mkdir(mode=0o700, exist_ok=True)
    folder = link.parent.lstat()
    if folder.st_uid != os.geteuid() or folder.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise CannotStart(f"{link.parent} is not private to this user. Remove it and try again.")
    if not link.is_symlink():
        link.symlink_to(installation.data_dir)

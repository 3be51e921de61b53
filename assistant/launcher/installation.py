"""Where one installation keeps its state, and how its processes reach their servers."""

import hashlib
import hmac
import os
import re
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote, urlsplit

import platformdirs

from assistant.launcher.errors import CannotStart
from assistant.launcher.variables import setting

EMBEDDED_DATABASE = "citewell"
# A socket's whole path must fit in 104 bytes, and is written into URLs and comma-separated lists.
FIT_FOR_SOCKETS = re.compile(r"[\w./-]{1,75}", re.ASCII)


@dataclass(frozen=True)
class Installation:
    data_dir: Path
    downloads_dir: Path
    secret_key: str = field(repr=False)
    # Apart from the secret key, so that restoring a backup's key does not lock the servers.
    embedded_password: str = field(repr=False)
    external_owner_url: str | None = field(default=None, repr=False)
    external_app_url: str | None = field(default=None, repr=False)
    external_redis_url: str | None = field(default=None, repr=False)

    @classmethod
    def from_environment(cls) -> Self:
        default = platformdirs.user_data_dir("citewell")
        data_dir = Path(setting("CITEWELL_DATA_DIR") or default).expanduser().resolve()
        downloads_dir = Path(setting("CITEWELL_DOWNLOADS_DIR") or data_dir / "downloads")
        try:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A directory that the user made beforehand is usually open to everyone.
            if data_dir.stat().st_uid == os.geteuid():
                data_dir.chmod(0o700)
            secret_key = setting("CITEWELL_SECRET_KEY") or _secret(data_dir / "secret-key")
            embedded_password = _secret(data_dir / "embedded-password")
        except OSError as error:
            raise CannotStart(
                f"Cannot use {data_dir} as the data directory: {error.strerror}. "
                "Set CITEWELL_DATA_DIR to a folder that you can write to."
            ) from error
        return cls(
            data_dir=data_dir,
            downloads_dir=downloads_dir.expanduser().resolve(),
            secret_key=secret_key,
            embedded_password=embedded_password,
            external_owner_url=setting("DATABASE_URL") or None,
            external_app_url=setting("CITEWELL_APP_DATABASE_URL") or None,
            external_redis_url=setting("REDIS_URL") or None,
        )

    @property
    def models_dir(self) -> Path:
        return self.downloads_dir / "models"

    @property
    def programs_dir(self) -> Path:
        return self.downloads_dir / "programs"

    @property
    def files_dir(self) -> Path:
        return self.data_dir / "files"

    @property
    def address_file(self) -> Path:
        """Where `serve` leaves its address, for the links that other commands print."""
        return self.data_dir / "address"

    @property
    def tesseract(self) -> Path:
        return self.program("tesseract")

    def program(self, name: str) -> Path:
        return self.programs_dir / "bin" / name

    @property
    def embeds_postgres(self) -> bool:
        return not (self.external_owner_url or self.external_app_url)

    @property
    def embeds_redis(self) -> bool:
        return not self.external_redis_url

    @property
    def socket_root(self) -> Path:
        """The data directory, or the place of a short link to it when sockets need one."""
        if FIT_FOR_SOCKETS.fullmatch(str(self.data_dir)):
            return self.data_dir
        name = hashlib.sha256(os.fsencode(self.data_dir)).hexdigest()[:16]
        return Path(f"/tmp/citewell-{os.geteuid()}") / name

    @property
    def redis_socket(self) -> Path:
        return self.socket_root / "redis" / "redis.sock"

    @property
    def owner_database_url(self) -> str | None:
        """The role that owns the tables. A host that only serves or works need not know it."""
        if not self.embeds_postgres:
            return self.external_owner_url
        return (
            f"postgresql://{EMBEDDED_DATABASE}:{self.embedded_password}@/{EMBEDDED_DATABASE}"
            f"?host={self.socket_root / 'postgres'}&port=5432"
        )

    @property
    def database_url(self) -> str:
        """The restricted role, which row-level security binds."""
        if self.external_app_url:
            return self.external_app_url
        owner = urlsplit(self.owner_database_url or "")
        database = unquote(owner.path.removeprefix("/"))
        password = hmac.new(self.secret_key.encode(), b"database role", "sha256").hexdigest()
        address = owner.netloc.rpartition("@")[2]
        return owner._replace(netloc=f"{quote(database)}_app:{password}@{address}").geturl()

    @property
    def redis_url(self) -> str:
        """As redis-py and Django's cache read it."""
        return self.external_redis_url or f"unix://:{self.embedded_password}@{self.redis_socket}"

    @property
    def broker_url(self) -> str:
        """The same server as Celery names it."""
        return re.sub(r"^unix://", "redis+socket://", self.redis_url)


def _secret(path: Path) -> str:
    if not path.exists():
        # Linking a finished file into place lets the first of several racing processes win.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_hex(32))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()

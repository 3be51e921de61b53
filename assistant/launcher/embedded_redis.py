import signal
import socket

from assistant.launcher.daemon import Daemon

# Postgres holds the state of every job and Redis only delivers, so nothing is written to disk:
# a full disk cannot stop it, and a crash leaves no file to repair.
CONFIGURATION = """\
port 0
unixsocket {socket}
unixsocketperm 600
requirepass {password}
save ""
appendonly no
maxmemory-policy noeviction
loglevel warning
"""


class Redis(Daemon):
    name = "redis"
    stop_signal = signal.SIGTERM

    def prepare(self) -> list[str]:
        self.directory.mkdir(mode=0o700, exist_ok=True)
        path = self.directory / "redis.conf"
        wanted = CONFIGURATION.format(
            socket=self.installation.redis_socket, password=self.installation.embedded_password
        )
        if not path.exists() or path.read_text() != wanted:
            path.touch(mode=0o600)
            path.write_text(wanted)
        return [str(self.installation.program("redis-server")), str(path)]

    def answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.installation.redis_socket)) == 0

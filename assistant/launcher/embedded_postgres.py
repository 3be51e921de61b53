import os
import pwd
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import psutil

from assistant.launcher.daemon import Daemon
from assistant.launcher.errors import CannotStart
from assistant.launcher.installation import EMBEDDED_DATABASE

SOCKET = ".s.PGSQL.5432"
MEGABYTE = 2**20
CAP_DAC_READ_SEARCH = 2

SETTINGS = {
    "listen_addresses": "",
    "max_connections": "200",
    "timezone": "UTC",
    "log_timezone": "UTC",
    # Compiling a plan takes longer than any search does.
    "jit": "off",
    "random_page_cost": "1.1",
    "work_mem": "16MB",
    "maintenance_work_mem": "512MB",
    "max_wal_size": "2GB",
    "default_toast_compression": "lz4",
    "wal_compression": "lz4",
    # Index-only scans and row estimates must keep up with an import.
    "autovacuum_naptime": "10s",
    "autovacuum_vacuum_scale_factor": "0.05",
    "autovacuum_vacuum_insert_scale_factor": "0.05",
    "autovacuum_analyze_scale_factor": "0.05",
    "autovacuum_vacuum_cost_limit": "1000",
    # Statements, their parameters and an error's detail can all hold the text of a document.
    "log_min_error_statement": "panic",
    "log_parameter_max_length": "0",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


class Postgres(Daemon):
    name = "postgres"
    stop_signal = signal.SIGINT  # The "fast" shutdown, which does not wait for clients.

    def prepare(self) -> list[str]:
        if not self.directory.exists():
            self._create_cluster()
        # No server holds our lock, so these are stale, though their process id may be in use again.
        for name in ["postmaster.pid", f"{SOCKET}.lock"]:
            (self.directory / name).unlink(missing_ok=True)
        memory = psutil.virtual_memory().total // MEGABYTE
        settings = SETTINGS | {
            "unix_socket_directories": str(self.installation.socket_root / self.name),
            "shared_buffers": f"{min(memory // 8, 1024)}MB",
            "effective_cache_size": f"{memory // 2}MB",
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        return self._command("postgres", "-D", str(self.directory), *options)

    def answers(self) -> bool:
        try:
            with socket.socket(socket.AF_UNIX) as probe:
                probe.connect(str(self.installation.socket_root / self.name / SOCKET))
            return (self.directory / "postmaster.pid").read_text().split()[-1:] == ["ready"]
        except OSError:
            return False

    def _create_cluster(self) -> None:
        """Builds it aside, so that a first start that is interrupted leaves no half of one."""
        draft = self.directory.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        password = draft / "password"
        password.write_text(self.installation.embedded_password)
        if os.geteuid() == 0:
            shutil.chown(draft, "nobody")
            shutil.chown(password, "nobody")
        cluster = draft / "cluster"
        self._run(
            "initdb",
            f"--pgdata={cluster}",
            f"--username={EMBEDDED_DATABASE}",
            f"--pwfile={password}",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale-provider=builtin",
            "--builtin-locale=C.UTF-8",
        )
        create = f"CREATE DATABASE {EMBEDDED_DATABASE}"
        self._run("postgres", "--single", "-D", str(cluster), "postgres", sql=create)
        cluster.rename(self.directory)
        shutil.rmtree(draft)

    def _run(self, *arguments: str, sql: str = "") -> None:
        command = self._command(*arguments)
        done = subprocess.run(
            command, input=sql, capture_output=True, text=True, cwd="/", env={"LC_ALL": "C"}
        )
        if done.returncode:
            raise CannotStart(f"Could not create the database:\n{done.stderr}")

    def _command(self, program: str, *arguments: str) -> list[str]:
        return [*unprivileged(), str(self.installation.program(program)), *arguments]


def unprivileged() -> list[str]:
    """A command's prefix. Postgres refuses to run as root, yet its files may be in root's home.

    It runs as `nobody` with one capability left, which lets it pass through private folders.
    Opening them to other users instead would expose whatever else is in them.
    """
    if os.geteuid() != 0:
        return []
    setpriv = shutil.which("setpriv")
    if not setpriv:
        raise CannotStart("Run Citewell as an ordinary user, or install util-linux's setpriv.")
    nobody = pwd.getpwnam("nobody")
    available = int(Path("/proc/self/status").read_text().split("CapBnd:")[1].split()[0], 16)
    # Containers are usually given only the broader of the two.
    capability = "dac_read_search" if available >> CAP_DAC_READ_SEARCH & 1 else "dac_override"
    return [
        setpriv,
        f"--reuid={nobody.pw_uid}",
        f"--regid={nobody.pw_gid}",
        "--clear-groups",
        "--securebits=+no_setuid_fixup",  # Or access(2) would ignore the capability.
        f"--inh-caps=-all,+{capability}",
        f"--ambient-caps=+{capability}",
        "--no-new-privs",
    ]

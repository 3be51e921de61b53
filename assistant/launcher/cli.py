"""The `citewell` command."""

import argparse
import io
import signal
import sys

from assistant.launcher import management, programs, roles
from assistant.launcher.errors import CannotStart
from assistant.launcher.installation import Installation
from assistant.launcher.serve import serve
from assistant.launcher.supervisor import end_with_supervisor

LAUNCHER_COMMANDS = {
    "serve": "Start everything on this machine",
    "web": "Run only the web server",
    "worker": "Run only a worker, which reads and indexes documents",
    "scheduler": "Run only the scheduler (one for each installation)",
}


def main() -> None:
    end_with_supervisor()
    # Unwinding, as for Ctrl-C, is what stops the servers that a command has started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As nohup leaves it.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may not have a document's letters.
    try:
        _dispatch(*sys.argv[1:])
    except CannotStart as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _dispatch(name: str = "--help", *arguments: str) -> None:
    if name not in LAUNCHER_COMMANDS and not name.startswith("-"):
        management.run(name, list(arguments))
        return
    options = build_parser().parse_args([name, *arguments])
    match options.command:
        case "serve":
            serve(options.host, options.port)
        case "web":
            roles.web(options.host, options.port, options.processes)
        case "worker":
            programs.ensure_installed(Installation.from_environment())
            management.start_role()
            roles.worker(options.threads)
        case "scheduler":
            management.start_role()
            roles.scheduler()


class ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"citewell {version('citewell')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="citewell",
        description="A knowledge assistant that cites its sources.",
        epilog="`citewell COMMAND --help` describes a command.",
    )
    parser.add_argument("--version", action=ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    own = {name: management.summary(path) for name, path in management.own_commands().items()}
    parsers = {
        name: commands.add_parser(name, help=text, description=text)
        for name, text in [*LAUNCHER_COMMANDS.items(), *sorted(own.items())]
    }
    for listener in [parsers["serve"], parsers["web"]]:
        listener.add_argument("--host", default="127.0.0.1", help="address (%(default)s)")
        listener.add_argument("--port", type=_count, default=8000, help="port (%(default)s)")
    parsers["web"].add_argument("--processes", type=_count, help="one for every 2 cores, up to 8")
    parsers["worker"].add_argument(
        "--threads", type=_count, default=roles.WORKER_THREADS, help="jobs at once (%(default)s)"
    )
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)

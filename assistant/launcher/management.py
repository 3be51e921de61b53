"""Runs Django's management commands as commands of `citewell`."""

import ast
import atexit
import gc
import os
from pathlib import Path
from typing import Any

from assistant.launcher.errors import CannotStart
from assistant.launcher.installation import Installation

PACKAGES_DIR = Path(__file__).parents[2]
PACKAGES = ["accounts", "search", "assistant"]
DJANGO_DATABASE_COMMANDS = {"dbshell", "shell", "showmigrations", "sqlmigrate"}


def own_commands() -> dict[str, Path]:
    return {
        path.stem: path
        for package in PACKAGES
        for path in (PACKAGES_DIR / package / "management" / "commands").glob("[!_]*.py")
    }


def summary(source: Path) -> str:
    """The first sentence of a command's help, read without importing Django."""
    for node in ast.walk(ast.parse(source.read_text(encoding="utf-8"))):
        match node:
            case ast.Assign(targets=[ast.Name(id="help")], value=ast.Constant(value=str(text))):
                return text.partition(". ")[0].rstrip(".")
    return ""


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "assistant.project.settings"
    import django

    django.setup()


def start_role() -> None:
    """For the long-running parts, whose Postgres and Redis are somebody else's to start."""
    set_up_django()
    from assistant.project.schema import require_fit

    require_fit()


def run(name: str, arguments: list[str]) -> None:
    """A command may set `needs_servers` or `needs_fit_database` to False, and see to it itself."""
    installation = Installation.from_environment()
    gc.disable()  # Importing makes no garbage, and looking for it takes a tenth of the time.
    atexit.register(gc.freeze)
    set_up_django()
    from django.core.management import get_commands, load_command_class

    from assistant.launcher.servers import running

    if name not in get_commands():
        raise CannotStart(f"There is no command {name!r}. `citewell --help` lists them.")
    command = load_command_class(get_commands()[name], name)
    gc.freeze()
    gc.enable()
    argv = ["citewell", name, *arguments]
    uses_database = name in own_commands() or name in DJANGO_DATABASE_COMMANDS
    if not getattr(command, "needs_servers", uses_database):
        _execute(command, argv)
        return
    if {"-h", "--help"} & set(arguments):
        command.create_parser("citewell", name).parse_args(arguments)
    with running(installation):
        from assistant.project.schema import require_fit

        if getattr(command, "needs_fit_database", True):
            require_fit()
        _execute(command, argv)


def _execute(command: Any, argv: list[str]) -> None:
    """A failure of what the operator has set up is told in one line."""
    try:
        command.run_from_argv(argv)
    except Exception as error:
        import psycopg

        from search import storage

        cause = error.__cause__ or error
        if isinstance(cause, psycopg.errors.InsufficientPrivilege):
            advice = "DATABASE_URL must name the database's owner, and pgvector be installed in it."
            raise CannotStart(f"{cause.diag.message_primary}. {advice}") from None
        if isinstance(cause, psycopg.OperationalError):
            raise CannotStart(f"Cannot use the database: {cause}") from None
        if isinstance(error, storage.FAILURES):
            raise CannotStart(f"Cannot read or store a file: {error}") from None
        raise

"""The docs against the product. Run this module to write the two references again."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from assistant.launcher import cli, management
from assistant.launcher.variables import VARIABLES

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def described(name, parser):
    about = parser.description.rstrip(".")
    yield f"## citewell {name}\n\n{about[0].upper()}{about[1:]}.\n"
    rows, inner = [], {}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            inner = action.choices
        elif action.dest != "help" and action.help != argparse.SUPPRESS:
            value = "" if action.nargs == 0 else action.metavar or action.dest.upper()
            spelt = " ".join(filter(None, [*action.option_strings, value]))
            meaning = action.help or ", ".join(map(str, action.choices or []))
            rows.append(f"| `{spelt}` | {meaning % vars(action)} |")
    if rows:
        yield "\n".join(["| Argument | Meaning (default) |", "|---|---|", *rows, ""])
    for action, each in inner.items():
        yield from described(f"{name} {action}", each)


def command_reference():
    from django.core.management import get_commands, load_command_class

    launcher = cli.build_parser()._subparsers._group_actions[0].choices
    parsers = {name: launcher[name] for name in cli.LAUNCHER_COMMANDS} | {
        name: load_command_class(get_commands()[name], name).create_parser("citewell", name)
        for name in sorted(management.own_commands())
    }
    opening = "# Commands\n\nGenerated. In a checkout, `citewell` is `.venv/bin/citewell`.\n"
    return "\n".join([opening, *(part for each in parsers.items() for part in described(*each))])


def test_the_command_reference_is_current():
    assert (DOCS / "commands.md").read_text() == command_reference()


def configuration_reference():
    opening = (
        "# Configuration\n\nGenerated. These are environment variables, and none is required.\n"
    )
    rows = (
        f"| `{name}` | {each.default or each.unset} | {each.meaning} |\n"
        for name, each in VARIABLES.items()
    )
    return f"{opening}\n| Variable | Default | Meaning |\n|---|---|---|\n{''.join(rows)}"


def test_the_configuration_reference_is_current():
    assert (DOCS / "configuration.md").read_text() == configuration_reference()


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_api_examples_run(site, company):
    from tests.cast import key_of

    environment = os.environ | {"CITEWELL_URL": site, "CITEWELL_KEY": key_of(company.owner)}
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "api.md").read_text(), re.S)
    for example in examples:
        run = subprocess.run(
            [sys.executable, "-c", example], env=environment, capture_output=True, text=True
        )
        assert "25 days of paid leave a year. [1]" in run.stdout, run.stderr
    assert len(examples) == 2


if __name__ == "__main__":
    management.set_up_django()
    (DOCS / "commands.md").write_text(command_reference())
    (DOCS / "configuration.md").write_text(configuration_reference())

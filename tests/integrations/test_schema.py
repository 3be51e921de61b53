"""Generated requests, valid and not: none may crash, and no reply may depart from the schema."""

import os
import subprocess
import sys
from pathlib import Path

from tests.cast import ask, key_of

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_the_whole_api_keeps_to_its_schema(site, company, tmp_path):
    company.owner = company.admin
    document = company.add("The bonus is 900 euros.", "Bonus")
    ask(company.admin, "What is the bonus?")
    (tmp_path / "schemathesis.toml").write_text(
        f'[[operations]]\ninclude-path-regex = "/documents/"\nparameters = {{ id = "{document.id}" }}\n'
    )
    run = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{site}/api/v1/schema/"),
            *("--header", f"Authorization: Bearer {key_of(company.admin)}"),
            *("--checks", CHECKS, "--seed", "1", "--phases", "coverage,fuzzing"),
            *("--max-examples", os.environ.get("SCHEMA_EXAMPLES", "8")),
            # These would end the key in use, or call whatever address was made up.
            *(
                "--exclude-operation-id-regex",
                "delete_keys_id|patch_members_id|post_language-model_test|patch_language-model|post_sources|post_indexes$",
            ),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-6000:]

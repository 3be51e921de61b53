"""Generated requests, valid and not: none may crash, and no reply may depart from the schema."""

import os
import subprocess
import sys
from pathlib import Path

from tests.cast import ask, key_of

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
# These would end the key in use, or call whatever address or model was made up.
LEFT_OUT = [
    *("delete_keys_id", "patch_members_id", "patch_language-model"),
    *("post_collections_id_sources", "post_indexes", "put_reranker"),
]


def test_the_whole_api_keeps_to_its_schema(site, company, tmp_path):
    company.owner = company.admin
    document = company.add("The bonus is 900 euros.", "Bonus")
    done = ask(company.admin, "What is the bonus?")
    ids = {
        "documents": document.id,
        "collections": company.collection.id,
        "turns": done.turn,
        "conversations": done.conversation,
        "groups": company.team.id,
        "members": company.outsider.id,
    }
    (tmp_path / "schemathesis.toml").write_text(
        "".join(
            f'[[operations]]\ninclude-path-regex = "v1/{noun}/"\nexclude-method = "DELETE"\n'
            f'parameters = {{ "path.id" = "{id}" }}\n'
            for noun, id in ids.items()
        )
    )
    run = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{site}/api/v1/schema/"),
            *("--header", f"Authorization: Bearer {key_of(company.admin)}"),
            *(
                "--checks",
                ",".join(CHECKS),
                "--seed",
                "1",
                "--phases",
                os.environ.get("SCHEMA_PHASES", "fuzzing"),
            ),
            *("--max-examples", os.environ.get("SCHEMA_EXAMPLES", "8")),
            *(f"--exclude-operation-id={operation}" for operation in LEFT_OUT),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-6000:]

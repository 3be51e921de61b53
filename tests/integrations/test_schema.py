"""Generated requests, valid and not: none may crash, and no reply may depart from the schema."""

import json
import os
import subprocess
import sys
from pathlib import Path

import httpx

from accounts.actions.keys import create_key
from tests.cast import ask, key_of
from tests.loopback import Reply, serving

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
# Made-up values would have these call somebody else's address, so they are run apart.
CALLING_OUT = [
    "patch_language-model",
    "post_collections_id_sources",
    "post_indexes",
    "put_reranker",
]


def check(schema, key, ids, folder, *options):
    """`ids` stand for those in the paths under each noun. Only a key's is ever deleted."""
    (folder / "schemathesis.toml").write_text(
        "".join(
            f'[[operations]]\ninclude-path-regex = "v1/{noun}/"\n'
            + 'exclude-method = "DELETE"\n' * (noun != "keys")
            + f'parameters = {{ "path.id" = "{id}" }}\n'
            for noun, id in ids.items()
        )
    )
    run = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", schema, *options),
            *("--header", f"Authorization: Bearer {key}", "--checks", ",".join(CHECKS)),
            *("--seed", "1", "--phases", "fuzzing"),
            *("--max-examples", os.environ.get("SCHEMA_EXAMPLES", "8")),
        ],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-6000:]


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
        "keys": create_key(company.admin, company.admin, "Spare")[0].id,
    }
    left_out = (f"--exclude-operation-id={operation}" for operation in CALLING_OUT)
    check(f"{site}/api/v1/schema/", key_of(company.admin), ids, tmp_path, *left_out)


def test_so_do_the_operations_that_take_an_address(site, company, tmp_path):
    company.owner = company.admin
    company.allow(private_networks=["127.0.0.1"])
    schema = httpx.get(f"{site}/api/v1/schema/").json()
    with serving(lambda _: Reply(b"Nothing here.", 404)) as own:
        shapes = schema["components"]["schemas"]
        for shape in (shapes[name] for name in shapes if name.endswith("Request")):
            for name in {"url", "location"} & shape.get("properties", {}).keys():
                shape["properties"][name] = {"type": "string", "enum": [own.url]}
                shape["required"] = sorted({name, *shape.get("required", [])})
        (tmp_path / "schema.json").write_text(json.dumps(schema))
        only = [f"--include-operation-id={operation}" for operation in CALLING_OUT]
        ids = {"collections": company.collection.id}
        check(
            "schema.json",
            key_of(company.admin),
            ids,
            tmp_path,
            "--url",
            site,
            "--mode",
            "positive",
            *only,
        )
    assert own.requests

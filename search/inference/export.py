"""The child process that downloads a model, describes it and exports it."""

import hashlib
import json
import logging
import re
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from search.inference import telemetry
from search.inference.original import OriginalNetwork
from search.inference.store import FAILURE, TOKENIZER, Kind, Manifest
from search.inference.tracing import export_network, samples

telemetry.switch_off()
import huggingface_hub  # noqa: E402
from huggingface_hub import errors  # noqa: E402

RETRY_DOWNLOAD_AFTER = 30
MOST_TOKENS = 8192

# These families need prompts, but name them only in their model cards.
UNDECLARED_PROMPTS = {
    r"intfloat/(multilingual-)?e5-(small|base|large)(-v2)?": {
        "query": "query: ",
        "document": "passage: ",
    },
    r"BAAI/bge-(small|base|large)-en(-v1\.5)?": {
        "query": "Represent this sentence for searching relevant passages: "
    },
}


def export(kind: Kind, name: str, revision: str, folder: Path, originals: Path) -> None:
    pinned = resolve(name, revision, originals)
    original = OriginalNetwork(kind, name, pinned, originals, exporting=True)
    manifest = _describe(original, kind, name, pinned)
    _save_tokenizer(original.model.tokenizer, folder)
    replace(manifest, exported=export_network(original, manifest, folder)).write(folder)


def resolve(name: str, revision: str, originals: Path) -> str:
    """A repository's commit, or a digest of a folder's files."""
    if not Path(name).is_dir():
        config = huggingface_hub.hf_hub_download(
            name, "config.json", revision=revision or None, cache_dir=originals
        )
        return Path(config).parent.name
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, Path(name).rglob("*"))):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    found = digest.hexdigest()[:40]
    if revision not in ("", found):
        raise ValueError(f"its files have changed since revision {revision}")
    return found


def _describe(original: OriginalNetwork, kind: Kind, name: str, revision: str) -> Manifest:
    model = original.model
    prompts = {key: text for key, text in model.prompts.items() if text} or next(
        (known for family, known in UNDECLARED_PROMPTS.items() if re.fullmatch(family, name)), {}
    )

    def prompt(*names: str) -> str:
        return next((prompts[n] for n in (*names, model.default_prompt_name) if n in prompts), "")

    labels = model.config.id2label if kind == "reranker" else {}
    return Manifest(
        kind=kind,
        name=name,
        revision=revision,
        width=original.run(samples(kind)[:1]).shape[1],
        token_limit=min(model.max_seq_length, MOST_TOKENS),
        query_prompt=prompt("query"),
        passage_prompt=prompt("document", "passage", "corpus"),
        labels=tuple(labels[position] for position in sorted(labels)),
    )


def _save_tokenizer(tokenizer: Any, folder: Path) -> None:
    saved = json.loads(tokenizer.backend_tokenizer.to_str()) | {"truncation": None, "padding": None}
    if saved["model"]["type"] == "Unigram":
        # Such vocabularies list the markers as the likeliest pieces, so text could spell one.
        for position in tokenizer.all_special_ids:
            for piece in saved["model"]["vocab"][position : position + 1]:
                piece[1] = -1000.0
    (folder / TOKENIZER).write_text(json.dumps(saved))


def _is_passing(error: BaseException | None) -> bool:
    """Whether the network, rather than the model or its name, is at fault."""
    if error is None:
        return False
    if isinstance(error, errors.HfHubHTTPError):
        return error.response.status_code == 429 or error.response.status_code >= 500
    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__ is None:
        return True
    network = isinstance(error, ConnectionError | TimeoutError)
    return network or type(error).__module__.startswith("http") or _is_passing(error.__cause__)


def main() -> None:
    kind, name, revision, folder, originals = sys.argv[1:]
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    print(f"Preparing {name}. This happens once.", file=sys.stderr)
    try:
        export(cast(Kind, kind), name, revision, Path(folder), Path(originals))
    except Exception as error:  # noqa: BLE001 - the parent reports whatever went wrong
        cause = str(error).strip().partition("\n")[0]
        failure = {
            "message": f"The model {name} could not be prepared: {cause}",
            "retry_after": RETRY_DOWNLOAD_AFTER if _is_passing(error) else None,
        }
        (Path(folder) / FAILURE).write_text(json.dumps(failure))


if __name__ == "__main__":
    main()

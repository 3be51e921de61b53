"""The folder of prepared models: downloaded, exported and checked once, then used offline."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal, Self
from urllib.parse import quote

from search.inference.interfaces import ModelUnavailable
from search.inference.spec import ModelSpec

Kind = Literal["embedder", "reranker"]

# Raised when the prepared files change shape, so that older ones are made again.
FORMAT = 2
MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
NETWORK = "network.onnx"
FAILURE = "failure.json"


@dataclass(frozen=True)
class Manifest:
    """What a server must know of a model without loading the original."""

    kind: Kind
    name: str
    revision: str
    width: int
    token_limit: int
    query_prompt: str = ""
    passage_prompt: str = ""
    labels: tuple[str, ...] = ()
    exported: bool = True

    @classmethod
    def read(cls, folder: Path) -> Self:
        fields = json.loads((folder / MANIFEST).read_bytes())
        return cls(**fields | {"labels": tuple(fields["labels"])})

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self)))


def prepare(spec: ModelSpec, kind: Kind, models_dir: Path) -> ModelSpec:
    """Make a model ready to load, and return its spec pinned to one revision."""
    if spec.provider != "local":
        return spec
    return replace(spec, revision=Manifest.read(prepared_folder(spec, kind, models_dir)).revision)


def prepared_folder(spec: ModelSpec, kind: Kind, models_dir: Path) -> Path:
    home = models_dir / f"{kind}-{FORMAT}-{quote(spec.name, safe='')}"
    folder = home / _folder_name(spec.revision)
    if not folder.exists():
        home.mkdir(parents=True, exist_ok=True)
        with (home / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                _install(spec, kind, folder, originals_folder(models_dir))
    return folder


def originals_folder(models_dir: Path) -> Path:
    return models_dir / "hub"


def _folder_name(revision: str) -> str:
    return f"at-{quote(revision or 'main', safe='')}"


def _install(spec: ModelSpec, kind: Kind, folder: Path, originals: Path) -> None:
    staging = folder.with_name("staging")
    shutil.rmtree(staging, ignore_errors=True)  # A killed export may have left it.
    staging.mkdir()
    try:
        _export_in_child(spec, kind, staging, originals)
        pinned = folder.with_name(_folder_name(Manifest.read(staging).revision))
        if not pinned.exists():
            staging.rename(pinned)
        if folder != pinned:
            # A branch's name keeps meaning the commit that it first led to.
            folder.unlink(missing_ok=True)
            folder.symlink_to(pinned.name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _export_in_child(spec: ModelSpec, kind: Kind, staging: Path, originals: Path) -> None:
    """PyTorch takes seconds to import and never returns its memory, so a child uses it."""
    arguments = [kind, spec.name, spec.revision, str(staging), str(originals)]
    child = subprocess.run(
        [sys.executable, "-P", "-m", "search.inference.export", *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        check=False,
    )
    if (staging / FAILURE).exists():
        raise ModelUnavailable(**json.loads((staging / FAILURE).read_bytes()))
    if child.returncode:
        raise ModelUnavailable(
            f"Preparing {spec.name} stopped with status {child.returncode}. "
            "Check that the machine has free memory and disk space.",
            retry_after=60,
        )

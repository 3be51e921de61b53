"""Installs Postgres, pgvector, Redis and Tesseract from conda-forge, once."""

import shutil
import sys
from pathlib import Path

from assistant.launcher.errors import CannotStart
from assistant.launcher.installation import Installation
from assistant.launcher.locks import locked

POSTGRES_MAJOR = 18
PACKAGES = [f"postgresql {POSTGRES_MAJOR}.*", "pgvector >=0.8", "redis-server", "tesseract 5.*"]


def ensure_installed(installation: Installation) -> None:
    prefix = installation.programs_dir
    receipt = prefix / "installed.txt"
    # The programs have their own path compiled in, so a folder that was moved is linked again.
    wanted = "\n".join([str(prefix), *PACKAGES])
    if _says(receipt, wanted):
        return
    with locked(installation.downloads_dir / "programs.lock"):
        if _says(receipt, wanted):
            return
        print("Installing Postgres, pgvector, Redis and Tesseract (230 MB, once)", file=sys.stderr)
        try:
            _install(prefix, installation.downloads_dir / "packages")
        except Exception as error:  # Rattler's errors have no common base class.
            raise CannotStart(
                f"Could not install the programs from conda-forge: {error}\n"
                "On a host with no network, copy in a folder made by `citewell download`."
            ) from error
        receipt.write_text(wanted)


def _says(receipt: Path, text: str) -> bool:
    return receipt.exists() and receipt.read_text() == text


def _install(prefix: Path, cache: Path) -> None:
    import asyncio

    from rattler import Gateway, PrefixRecord, RepoDataRecord, VirtualPackage, install, solve

    # Remembering what was chosen lets a copied folder be linked again with no network.
    chosen = cache / "chosen"
    records: list[RepoDataRecord]
    if _says(chosen / "packages.txt", "\n".join(PACKAGES)):
        records = [PrefixRecord.from_path(path) for path in chosen.glob("*.json")]
    else:
        gateway = Gateway(cache_dir=cache / "index")
        machine = VirtualPackage.detect()
        records = asyncio.run(solve(["conda-forge"], PACKAGES, gateway, virtual_packages=machine))
    shutil.rmtree(prefix, ignore_errors=True)
    asyncio.run(install(records, prefix, cache_dir=cache, show_progress=sys.stderr.isatty()))
    shutil.rmtree(chosen, ignore_errors=True)
    shutil.copytree(prefix / "conda-meta", chosen)
    (chosen / "packages.txt").write_text("\n".join(PACKAGES))

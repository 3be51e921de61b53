"""An operator's long jobs, each timed once: backup, restore, export, import and erase."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import harness
from tests.installation import MANAGE


def main() -> None:
    asked = harness.options(__doc__, chunks=0)
    with harness.installation(asked.keep) as source, tempfile.TemporaryDirectory() as scratch:
        from accounts.tenancy import as_worker
        from benchmarks import corpus

        admin = corpus.of_folder(asked.folder, asked.chunks)
        with as_worker(admin.workspace_id):
            slug = admin.workspace.slug
        backup, export = Path(scratch, "backup.zip"), Path(scratch, "export.zip")
        restored, other = Path(scratch, "restored"), Path(scratch, "other")

        timed("Backup", source, "backup", backup)
        harness.show("Its size", f"{backup.stat().st_size / 1e6:,.0f} MB")
        timed("Restore", restored, "restore", backup)
        timed("Export", source, "workspace", "export", slug, export)
        timed("A new data directory", other, "prepare")
        timed("Import", other, "workspace", "import", export)
        timed("Erase", other, "workspace", "erase", slug, "--yes")


def timed(name: str, data_dir: Path, *arguments: str | Path) -> None:
    environment, started = os.environ | {"CITEWELL_DATA_DIR": str(data_dir)}, time.perf_counter()
    subprocess.run([*MANAGE, *arguments], env=environment, stdout=subprocess.DEVNULL, check=True)
    harness.show(name, f"{time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()

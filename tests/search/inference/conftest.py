import os
from pathlib import Path

import platformdirs
import pytest


@pytest.fixture(scope="session")
def models_dir():
    downloads = os.environ.get("CITEWELL_DOWNLOADS_DIR") or platformdirs.user_cache_dir("citewell")
    return Path(downloads) / "models"

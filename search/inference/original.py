"""Running a model with sentence-transformers itself: on a GPU, or when it does not export."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.inference import telemetry
from search.inference.interfaces import Input
from search.inference.store import Kind

telemetry.switch_off()
import sentence_transformers  # noqa: E402
import torch  # noqa: E402

CLASSES = {"embedder": "SentenceTransformer", "reranker": "CrossEncoder"}


class OriginalNetwork:
    def __init__(
        self, kind: Kind, name: str, revision: str, originals: Path, *, exporting: bool = False
    ) -> None:
        self.model: Any = getattr(sentence_transformers, CLASSES[kind])(
            name,
            revision=revision,
            cache_folder=str(originals),
            local_files_only=not exporting,
            device="cuda" if torch.cuda.is_available() and not exporting else "cpu",
            model_kwargs={"dtype": torch.float32},
        ).eval()
        self.model.tokenizer.split_special_tokens = True
        self._kind = kind
        # The tokenizer changes its own settings on every call.
        self._lock = threading.Lock()

    def run_query(self, text: str, prompt: str = "") -> NDArray[np.float32]:
        return self.run([text], prompt)

    def run(self, inputs: Sequence[Input], prompt: str = "") -> NDArray[np.float32]:
        options = {"prompt": prompt, "show_progress_bar": False}
        with self._lock:
            if self._kind == "reranker":
                output = self.model.predict(inputs, activation_fn=torch.nn.Identity(), **options)
            else:
                output = self.model.encode(inputs, **options)
        return np.asarray(output, np.float32).reshape(len(inputs), -1)

"""Running an exported model with ONNX Runtime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from search.inference import telemetry
from search.inference.interfaces import Input
from search.inference.store import NETWORK
from search.inference.tokens import Tokens

telemetry.switch_off()
import onnxruntime  # noqa: E402

_ERRORS_ONLY = 3


class CompiledNetwork:
    """Each input runs alone, on one core. Batches are no quicker, and would need padding."""

    def __init__(self, folder: Path, tokens: Tokens, niceness: int = 0) -> None:
        options = onnxruntime.SessionOptions()
        # Threads that share one input spin after it, on the core that Postgres needs next.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It is planned, and kept, for every length of input.
        options.log_severity_level = _ERRORS_ONLY
        self._session = onnxruntime.InferenceSession(
            folder / NETWORK, options, ["CPUExecutionProvider"]
        )
        self._input_names = [each.name for each in self._session.get_inputs()]
        self._tokens = tokens
        cores = len(os.sched_getaffinity(0))
        self._threads = ThreadPoolExecutor(cores, "inference", os.nice, (niceness,))

    def run_query(self, text: Input, prompt: str = "") -> NDArray[np.float32]:
        arrays = self._tokens.arrays(text, prompt)
        [output] = self._session.run(None, {name: arrays[name] for name in self._input_names})
        return np.asarray(output, np.float32)

    def run(self, inputs: Sequence[Input], prompt: str = "") -> NDArray[np.float32]:
        outputs = self._threads.map(self.run_query, inputs, [prompt] * len(inputs))
        return np.concatenate(list(outputs))

"""Running an exported model with OpenVINO."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import LifoQueue

import numpy as np
from numpy.typing import NDArray

from search.inference import telemetry
from search.inference.interfaces import Input
from search.inference.store import NETWORK
from search.inference.tokens import Tokens, batches

telemetry.switch_off()
import openvino  # noqa: E402

MOST_STREAMS = 4
# OpenVINO keeps code and buffers for each shape that it meets, so widths are rounded up.
WIDTH_STEP = 8
# OpenVINO's binding sets itself up during a process's first inference, and deadlocks if two
# threads get there together. So an engine's first inference is made under this lock.
_first_use = threading.Lock()


class CompiledNetwork:
    """Each engine is compiled on first use, since most processes need only one of the two."""

    def __init__(self, folder: Path, tokens: Tokens, *, bfloat16: bool = True) -> None:
        core = openvino.Core()
        # Left to choose, OpenVINO takes float16 on Arm, which some models overflow.
        bfloat16 = bfloat16 and "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        core.set_property(
            "CPU",
            {
                "INFERENCE_PRECISION_HINT": "bf16" if bfloat16 else "f32",
                "ENABLE_CPU_PINNING": False,
            },
        )
        streams = min(core.get_property("CPU", "RANGE_FOR_STREAMS")[1], MOST_STREAMS)
        self._tokens = tokens
        # Threads that share one input spin after it, on the core that Postgres needs next.
        # So a query runs in the caller's thread, and whole batches run side by side.
        self._for_queries = _Engine(core, folder, streams=1, threads=1)
        self._for_batches = _Engine(core, folder, streams=streams, threads=0)
        self._threads = ThreadPoolExecutor(streams, thread_name_prefix="inference")

    def run_query(self, text: str, prompt: str = "") -> NDArray[np.float32]:
        return self._for_queries.infer(self._tokens.pad([self._tokens.encode(text, prompt)]))

    def run(self, inputs: Sequence[Input], prompt: str = "") -> NDArray[np.float32]:
        encodings = [self._tokens.encode(item, prompt) for item in inputs]
        groups = list(batches([len(encoding) for encoding in encodings]))
        padded = (self._tokens.pad([encodings[i] for i in group], WIDTH_STEP) for group in groups)
        outputs = np.concatenate(list(self._threads.map(self._for_batches.infer, padded)))
        return outputs[np.argsort(np.concatenate(groups))]


class _Engine:
    def __init__(self, core: openvino.Core, folder: Path, *, streams: int, threads: int) -> None:
        """Zero threads means every core."""
        self._core, self._folder, self._streams, self._threads = core, folder, streams, threads
        self._input_names: list[str] = []
        self._idle: LifoQueue[openvino.InferRequest] = LifoQueue()
        self._is_ready = False

    def infer(self, arrays: dict[str, NDArray[np.int64]]) -> NDArray[np.float32]:
        if not self._is_ready:
            with _first_use:
                if not self._is_ready:
                    self._compile()
                    output = self._infer(arrays)
                    self._is_ready = True
                    return output
        return self._infer(arrays)

    def _infer(self, arrays: dict[str, NDArray[np.int64]]) -> NDArray[np.float32]:
        request = self._idle.get()
        try:
            outputs = request.infer([arrays[name] for name in self._input_names])
            return np.asarray(outputs[0], np.float32)
        finally:
            self._idle.put(request)

    def _compile(self) -> None:
        settings = {"NUM_STREAMS": str(self._streams), "INFERENCE_NUM_THREADS": self._threads}
        model = self._core.compile_model(self._folder / NETWORK, "CPU", settings)
        for _ in range(self._streams):
            self._idle.put(model.create_infer_request())
        self._input_names = [port.any_name for port in model.inputs]

"""Running an exported model with OpenVINO."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import LifoQueue

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from search.inference import telemetry
from search.inference.interfaces import Input
from search.inference.store import NETWORK
from search.inference.tokens import Tokens, batches

telemetry.switch_off()
import openvino  # noqa: E402

MOST_STREAMS = 4


class CompiledNetwork:
    """Whole batches run side by side, since threads that share one batch spin while they wait."""

    def __init__(self, folder: Path, tokens: Tokens, precision: str | None = None) -> None:
        core = openvino.Core()
        cores = core.get_property("CPU", "RANGE_FOR_STREAMS")[1]
        streams = min(cores, MOST_STREAMS)
        # Left to choose, OpenVINO takes float16 on Arm, which some models overflow.
        has_bfloat16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        model = core.compile_model(
            folder / NETWORK,
            "CPU",
            {
                "INFERENCE_PRECISION_HINT": precision or ("bf16" if has_bfloat16 else "f32"),
                "NUM_STREAMS": str(streams),
                "ENABLE_CPU_PINNING": False,
            },
        )
        self._tokens = tokens
        self._input_names = [port.any_name for port in model.inputs]
        self._threads = ThreadPoolExecutor(streams, thread_name_prefix="inference")
        self._idle: LifoQueue[openvino.InferRequest] = LifoQueue()
        for _ in range(streams):
            self._idle.put(model.create_infer_request())

    def run(self, inputs: Sequence[Input], prompt: str = "") -> NDArray[np.float32]:
        encodings = [self._tokens.encode(item, prompt) for item in inputs]
        if len(encodings) == 1:
            return self._infer(encodings)
        groups = list(batches([len(encoding) for encoding in encodings]))
        outputs = self._threads.map(self._infer, ([encodings[i] for i in g] for g in groups))
        return np.concatenate(list(outputs))[np.argsort(np.concatenate(groups))]

    def _infer(self, encodings: Sequence[Encoding]) -> NDArray[np.float32]:
        arrays = self._tokens.pad(encodings)
        request = self._idle.get()
        try:
            outputs = request.infer([arrays[name] for name in self._input_names])
            return np.asarray(outputs[0], np.float32)
        finally:
            self._idle.put(request)

"""OpenVINO and Hugging Face report their use unless stopped before they are imported."""

import os
import sys


def switch_off() -> None:
    """Affects this process and its children only, and no settings file."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # Transformers would otherwise ask a public service to convert old weight files.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    # None makes the import fail, and OpenVINO then uses its own silent stand-in.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

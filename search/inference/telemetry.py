"""ONNX Runtime and Hugging Face report their use unless stopped before they are imported."""

import os


def switch_off() -> None:
    """Affects this process and its children only, and no settings file."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # Transformers would otherwise ask a public service to convert old weight files.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"

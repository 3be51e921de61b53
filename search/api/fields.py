import json
from typing import Any

import orjson
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

MAX_METADATA_BYTES = 16_384


@extend_schema_field(dict)
class MetadataField(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        metadata = super().to_internal_value(data)
        if not isinstance(metadata, dict):
            raise serializers.ValidationError("Send a JSON object.")
        try:
            encoded = orjson.dumps(metadata)
        except TypeError as error:
            raise serializers.ValidationError(f"It cannot be stored: {error}.") from None
        if len(encoded) > MAX_METADATA_BYTES:
            raise serializers.ValidationError(f"It is larger than {MAX_METADATA_BYTES} bytes.")
        if b"\\u0000" in encoded.replace(b"\\\\", b""):
            raise serializers.ValidationError("Null characters are not allowed.")
        return json.loads(encoded, parse_float=_storable)


def _storable(digits: str) -> float:
    """Postgres would give 1e20 back as a whole number, too large to be sent as JSON again."""
    if abs(number := float(digits)) >= 2**63:
        raise serializers.ValidationError(f"The number {digits} is too large. Send it as text.")
    return number


class LongTextField(serializers.CharField):
    """DRF looks for lone surrogates a character at a time; the JSON parser has refused them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)
        self.validators = self.validators[:-1]

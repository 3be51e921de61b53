"""What the generated OpenAPI description cannot see in a view."""

from typing import Any

from drf_spectacular.openapi import AutoSchema

_ERROR = {
    "description": "Refused. `detail` says why.",
    "content": {
        "application/json": {
            "schema": {
                "type": "object",
                "properties": {"detail": {"type": "string"}},
                "required": ["detail"],
            }
        }
    },
}


class Described(AutoSchema):
    def get_auth(self) -> list[dict[str, Any]]:
        return [{"key": []}]

    def get_operation_id(self) -> str:
        steps = self.path.removeprefix("/api/v1/").strip("/").split("/")
        return "_".join([self.method.lower(), *(step.strip("{}") for step in steps)])

    def get_description(self) -> str:  # type: ignore[override]
        return getattr(self.view, self.method.lower()).__doc__ or ""

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        assert operation
        operation["responses"] |= dict.fromkeys(
            ["400", "401", "403", "404", "409", "413", "415", "429", "503"], _ERROR
        )
        operation["responses"]["414"] = {"description": "The address is too long."}
        return operation

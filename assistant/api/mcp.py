"""A stateless MCP server: with `initialize` up to protocol 2025-11-25, and without from 2026."""

from typing import Any

import orjson
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.addresses import absolute
from accounts.api.base import MemberView
from accounts.api.errors import in_words
from accounts.errors import Forbidden, Refused
from accounts.models import Scope
from assistant.api.mcp_tools import TOOLS

MODERN = "2026-07-28"
WITH_HANDSHAKE = ["2025-11-25", "2025-06-18", "2025-03-26"]
SERVER = {"name": "citewell", "version": "1"}
CAPABILITIES: dict[str, Any] = {"tools": {}}
CACHING = {"ttlMs": 3_600_000, "cacheScope": "private"}
_META = "io.modelcontextprotocol/"
INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32600, -32601, -32602
HEADER_MISMATCH, UNSUPPORTED_VERSION = -32020, -32022


class Fault(Exception):
    def __init__(self, code: int, message: str, status: int = 400, **data: object) -> None:
        self.status = status
        self.body = {"code": code, "message": message} | ({"data": data} if data else {})


class Mcp(MemberView):
    write_scope = Scope.READ
    in_transaction = False
    schema = None

    def post(self, request: Request) -> Response:
        if request.headers.get("Origin") not in (None, absolute(request)):
            raise Forbidden("Pages of other sites may not call this.")
        call = request.data if isinstance(request.data, dict) else {}
        reply = {"jsonrpc": "2.0", "id": call.get("id")}
        method, params = call.get("method"), call.get("params") or {}
        try:
            if not isinstance(method, str) or not isinstance(params, dict):
                raise Fault(INVALID_REQUEST, "Send one JSON-RPC request.")
            if "id" not in call:
                return Response(status=202)
            is_modern = self._is_modern(method, params)
            result = self._result(method, params, is_modern)
        except Fault as fault:
            return Response(reply | {"error": fault.body}, fault.status)
        if is_modern:
            result |= {"resultType": "complete", "_meta": {f"{_META}serverInfo": SERVER}}
        return Response(reply | {"result": result})

    def _is_modern(self, method: str, params: dict[str, Any]) -> bool:
        headers, meta = self.request.headers, params.get("_meta")
        version = meta.get(f"{_META}protocolVersion") if isinstance(meta, dict) else None
        version = version or headers.get("MCP-Protocol-Version") or WITH_HANDSHAKE[0]
        if version in WITH_HANDSHAKE or method == "initialize":
            return False
        if version != MODERN:
            supported = [MODERN, *WITH_HANDSHAKE]
            message = "Unsupported protocol version."
            raise Fault(UNSUPPORTED_VERSION, message, supported=supported, requested=version)
        if headers.get("Mcp-Method") != method or headers.get("Mcp-Name") != params.get("name"):
            raise Fault(HEADER_MISMATCH, "The Mcp-Method and Mcp-Name headers must match the body.")
        return True

    def _result(self, method: str, params: dict[str, Any], is_modern: bool) -> dict[str, Any]:
        match method:
            case "initialize":
                asked = params.get("protocolVersion")
                version = asked if asked in WITH_HANDSHAKE else WITH_HANDSHAKE[0]
                return {
                    "protocolVersion": version,
                    "capabilities": CAPABILITIES,
                    "serverInfo": SERVER,
                }
            case "server/discover":
                return {"supportedVersions": [MODERN], "capabilities": CAPABILITIES} | CACHING
            case "ping":
                return {}
            case "tools/list":
                tools = [tool.description() for tool in TOOLS.values()]
                return {"tools": tools} | (CACHING if is_modern else {})
            case "tools/call":
                return self._call(str(params.get("name")), params.get("arguments") or {})
        raise Fault(NO_METHOD, "There is no such method.", 404 if is_modern else 200)

    def _call(self, name: str, arguments: object) -> dict[str, Any]:
        if name not in TOOLS:
            raise Fault(INVALID_PARAMS, f"There is no such tool. Use {', '.join(TOOLS)}.", 200)
        given = TOOLS[name].arguments(data=arguments)
        try:
            if not given.is_valid():
                raise Refused(in_words(given.errors))
            result = TOOLS[name].run(self.member, **given.validated_data)
        except Refused as refusal:
            return {"content": [{"type": "text", "text": str(refusal)}], "isError": True}
        text = orjson.dumps(result).decode()
        return {"content": [{"type": "text", "text": text}], "structuredContent": result}

"""Every request that Citewell makes goes through a client made here.

An address that a workspace's admin typed must not reach the machines behind the firewall.
"""

import socket
import ssl
import time
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any

import httpcore
import httpx

Network = IPv4Network | IPv6Network

TIMEOUT = httpx.Timeout(30, connect=10)
HEADERS = {"User-Agent": "Citewell"}
LONGEST_WAIT = 3600.0
# IPv6 addresses whose last 32 bits are the IPv4 address that is really reached.
CARRYING_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))


class AddressRefused(httpx.RequestError):
    """The host is on a private network that the operator has not opened."""


class TooLarge(httpx.RequestError):
    """The reply is longer than the caller will take."""


def client(
    *,
    private_networks: Iterable[str] = (),
    trusted: bool = False,
    timeout: float | httpx.Timeout = TIMEOUT,
) -> httpx.Client:
    """`trusted` is for addresses that the operator set: any host, and the operator's proxy."""
    # Workspaces share clients, so a cookie that one is given must not be sent for another.
    no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
    options: dict[str, Any] = {"timeout": timeout, "headers": HEADERS, "cookies": no_cookies}
    if trusted:
        limits = httpx.Limits(max_connections=None)
        return httpx.Client(verify=_certificates(), limits=limits, **options)
    transport = _CheckedTransport([ip_network(each, strict=False) for each in private_networks])
    # A proxy would look the host up again, unchecked.
    return httpx.Client(transport=transport, trust_env=False, **options)


def is_allowed(address: str, private_networks: Sequence[Network] = ()) -> bool:
    ip = ip_address(address)
    if any(ip in network for network in CARRYING_IPV4):
        ip = IPv4Address(ip.packed[-4:])
    if any(ip in network for network in private_networks):
        return True
    if isinstance(ip, IPv6Address) and (ip.is_site_local or ip.sixtofour or ip.teredo):
        return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def download(
    client: httpx.Client,
    url: str | httpx.URL,
    *,
    max_bytes: int,
    max_seconds: float = 300,
    method: str = "GET",
    follow_redirects: bool = True,
    **options: Any,
) -> httpx.Response:
    """A whole reply of any status, bounded in unpacked size and in time.

    `options` are those of `httpx.Client.build_request`, such as `headers` and `json`.
    """
    deadline = time.monotonic() + max_seconds
    request = client.build_request(method, url, **options)
    request.headers["Accept-Encoding"] = "gzip"
    # httpx would read each redirect's body without a limit, so they are followed here.
    for _ in range(client.max_redirects + 1):
        with closing(client.send(request, stream=True, follow_redirects=False)) as reply:
            if not (follow_redirects and reply.next_request):
                content = _read(reply, max_bytes, deadline)
                reply.headers.pop("Content-Encoding", None)
                return httpx.Response(
                    reply.status_code, headers=reply.headers, content=content, request=request
                )
            request = reply.next_request
    raise httpx.TooManyRedirects("The address redirects too many times.", request=request)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply asks us to wait, up to an hour, or None if it does not say."""
    headers = httpx.Headers(headers)
    for name, unit in ("retry-after-ms", 0.001), ("retry-after", 1):
        with suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) * unit) >= 0:
                return min(seconds, LONGEST_WAIT)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(headers.get("retry-after", "")):
            return min(max(mktime_tz(date) - time.time(), 0), LONGEST_WAIT)
    return None


def _read(reply: httpx.Response, max_bytes: int, deadline: float) -> bytes:
    packed = reply.headers.get("Content-Encoding", "").lower() == "gzip"
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
    content = bytearray()
    for piece in reply.iter_raw():
        try:
            content += unpacker.decompress(piece, max_bytes + 1 - len(content)) if packed else piece
        except zlib.error as error:
            raise httpx.DecodingError("The reply is damaged.", request=reply.request) from error
        if max(len(content), reply.num_bytes_downloaded) > max_bytes:
            raise TooLarge(f"The reply is larger than {max_bytes:,} bytes.", request=reply.request)
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("The reply took too long.", request=reply.request)
    return bytes(content)


@cache
def _certificates() -> ssl.SSLContext:
    """Slow to load, so shared. Obeys SSL_CERT_FILE, for a company's own authority."""
    return httpx.create_ssl_context()


class _CheckedSockets(httpcore.SyncBackend):
    """Checking where the socket opens covers every redirect, and leaves DNS no second answer."""

    def __init__(self, private_networks: Sequence[Network]) -> None:
        self._private_networks = private_networks

    def connect_tcp(self, host: str, port: int, *args: Any, **kwargs: Any) -> Any:
        *others, last = self._checked_addresses(host)
        for address in others:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return super().connect_tcp(address, port, *args, **kwargs)
        return super().connect_tcp(last, port, *args, **kwargs)

    def _checked_addresses(self, host: str) -> list[str]:
        try:
            records = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise httpcore.ConnectError(f"The host {host} was not found.") from error
        addresses = [str(record[4][0]) for record in records]
        if not all(is_allowed(address, self._private_networks) for address in addresses):
            raise AddressRefused(
                f"{host} is on a private network, which this installation's operator has not "
                "opened to Citewell."
            )
        return addresses


class _CheckedTransport(httpx.HTTPTransport):
    def __init__(self, private_networks: Sequence[Network]) -> None:
        # httpx has no argument for the network backend of its pool.
        self._pool = httpcore.ConnectionPool(
            ssl_context=_certificates(),
            max_connections=None,
            keepalive_expiry=5,
            network_backend=_CheckedSockets(private_networks),
        )

import gzip
import socket
import time
from email.utils import formatdate
from ipaddress import ip_network

import httpx
import pytest

from accounts import outbound
from tests.loopback import Reply, serving


def hello(request):
    return Reply(b"hello")


@pytest.fixture
def client():
    with outbound.client(private_networks=["127.0.0.1"]) as client:
        yield client


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"],
        *["0.0.0.0", "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%eth0", "fd00::1"],
        *["fec0::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"],
    ],
)
def test_an_address_that_is_not_public_is_not_allowed(address):
    assert not outbound.is_allowed(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"])
def test_a_public_address_is_allowed(address):
    assert outbound.is_allowed(address)


def test_opening_one_private_network_opens_no_other():
    opened = [ip_network("10.1.0.0/16")]
    assert outbound.is_allowed("10.1.2.3", opened)
    assert not outbound.is_allowed("10.2.2.3", opened)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_loopback_is_reached_only_when_trusted_however_it_is_spelled(host):
    with serving(hello) as server:
        with pytest.raises(outbound.AddressRefused, match="private network"):
            outbound.client().get(f"http://{host}:{server.port}")
        assert not server.requests
        assert outbound.client(trusted=True).get(server.url).text == "hello"


def test_a_redirect_is_checked_like_the_first_address(client):
    with (
        serving(hello, "127.0.0.2") as inner,
        serving(lambda _: Reply(status=302, headers={"Location": inner.url})) as outer,
    ):
        with pytest.raises(outbound.AddressRefused):
            outbound.download(client, outer.url, max_bytes=100)
        assert not inner.requests
        wider = outbound.client(private_networks=["127.0.0.0/8"])
        reply = outbound.download(wider, outer.url, max_bytes=100)
        assert (reply.text, reply.url) == ("hello", inner.url)


def test_a_name_is_looked_up_once_and_every_answer_is_checked(client, monkeypatch):
    real = socket.getaddrinfo
    answers = [["127.0.0.1", "127.0.0.2"], ["127.0.0.1"]]

    def look_up(host, *args, **kwargs):
        addresses = answers.pop(0) if host == "wiki.test" else [host]
        return [record for address in addresses for record in real(address, *args, **kwargs)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    with serving(hello) as server:
        with pytest.raises(outbound.AddressRefused):
            client.get(f"http://wiki.test:{server.port}")
        assert client.get(f"http://wiki.test:{server.port}").text == "hello"
    assert [request.headers["Host"] for request in server.requests] == [f"wiki.test:{server.port}"]


def test_proxy_variables_are_ignored(monkeypatch):
    with serving(hello) as proxy, serving(hello) as server:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        outbound.client(private_networks=["127.0.0.1"]).get(server.url)
    assert (len(proxy.requests), len(server.requests)) == (0, 1)


@pytest.mark.parametrize(
    "reply",
    [Reply(b"a" * 5000), Reply(gzip.compress(b"a" * 5000), headers={"Content-Encoding": "gzip"})],
    ids=["plain", "gzip"],
)
def test_a_download_is_bounded_by_its_unpacked_size(client, reply):
    with serving(lambda _: reply) as server:
        assert outbound.download(client, server.url, max_bytes=5000).content == b"a" * 5000
        with pytest.raises(outbound.TooLarge, match="4,999 bytes"):
            outbound.download(client, server.url, max_bytes=4999)


def test_a_download_is_bounded_in_time_and_in_redirects(client):
    with serving(hello) as server, pytest.raises(httpx.ReadTimeout):
        outbound.download(client, server.url, max_bytes=100, max_seconds=0)
    circle = Reply(status=302, headers={"Location": "/"})
    with serving(lambda _: circle) as server, pytest.raises(httpx.TooManyRedirects):
        outbound.download(client, server.url, max_bytes=100)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "7", "retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": "inf"}, 3600),
        ({"Retry-After": formatdate(0, usegmt=True)}, 0),
        ({"Retry-After": formatdate(time.time() + 86400, usegmt=True)}, 3600),
        ({"Retry-After": "soon"}, None),
        ({"Retry-After": "nan"}, None),
        ({"Retry-After": "-3"}, None),
        ({}, None),
    ],
    ids=range(9),
)
def test_retry_after_is_read_in_each_of_its_forms(headers, seconds):
    assert outbound.retry_after(headers) == seconds

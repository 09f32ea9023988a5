"""Every connection here goes to the test's own server. Other addresses are only classified, as values."""

import gzip
import shutil
import ssl
import subprocess
import time
from ipaddress import ip_address
from itertools import chain, repeat

import pytest

from referee.record.audit.download import allowed_beside, download, is_public
from referee.record.audit.verdict import Unsettled
from referee.record.reader import MAX_BYTES
from tests.fixtures.programs import need
from tests.record.audit.sites import page, site


@pytest.fixture
def server():
    with site() as server:
        yield server


def loopback(address):
    return address.is_loopback


def refusal(url, allowed=loopback, **limits):
    with pytest.raises(Unsettled) as caught:
        download(url, allowed, **limits)
    return caught.value.what


def test_it_follows_redirects_and_unpacks_gzip(server):
    server.pages["/a"] = page(b"", "Location: b?x=1", status=302)
    server.pages["/b?x=1"] = page(gzip.compress(b"{}"), "Content-Encoding: gzip")
    assert download(f"{server.url}/a", loopback) == b"{}"


def test_it_reads_chunks(server):
    server.pages["/"] = [b"HTTP/1.1 200 X\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n"]
    assert download(server.url, loopback) == b"{}"


def test_https_needs_a_trusted_certificate(tmp_path, monkeypatch):
    need(shutil.which("openssl"), "openssl")
    options = "req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=site"
    command = ["openssl", *options.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with site(tls) as server:
        server.pages["/"] = page(b"{}")
        assert "CERTIFICATE_VERIFY_FAILED" in refusal(server.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        assert download(server.url, loopback) == b"{}"


def test_loopback_is_not_asked_when_the_node_is_elsewhere(server):
    server.pages["/"] = page(b"{}")
    assert "no public address" in refusal(server.url, allowed_beside("https://node.example/127.0.0.1"))
    assert server.asked == []
    assert download(server.url, allowed_beside("http://127.0.0.1:8545")) == b"{}"


def test_each_redirect_is_judged_again(server):
    with site() as inner:
        server.pages["/"] = page(b"", f"Location: {inner.url}/", status=307)
        verdicts = iter([True, False])
        assert "no public address" in refusal(server.url, lambda address: next(verdicts))
        assert (len(server.asked), inner.asked) == (1, [])


def test_only_http_and_https_are_fetched(server, tmp_path):
    (file := tmp_path / "game.json").write_text("{}")
    server.pages["/"] = page(b"", f"Location: {file.as_uri()}", status=301)
    for url in (file.as_uri(), server.url.replace("http", "ftp"), server.url, "game.json", "http://"):
        assert "only http and https" in refusal(url)


def test_a_url_cannot_add_a_header(server):
    refusal(f"{server.url}/a b\r\nX-Extra: 1")
    ((path, headers),) = server.asked
    assert (path, headers["X-Extra"]) == ("/a%20bX-Extra:%201", None)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda: page(b"", status=404), "HTTP 404"),
        (lambda: page(b"", "Location: /", status=302), "more than 5 times"),
        (lambda: chain([b"HTTP/1.1 200 X\r\n\r\n"], repeat(b" " * 2**20)), "larger than 32 MB"),
        (lambda: page(gzip.compress(b" " * (MAX_BYTES + 1), 1), "Content-Encoding: gzip"), "larger than"),
        (lambda: page(b"{}", "Content-Encoding: gzip"), "Not a gzipped file"),
        (lambda: [page(b"{   }")[0][:-2]], "cut short"),
        (lambda: [b"hello\r\n"], "hello"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(server, answer, words):
    server.pages["/"] = answer()
    assert words in refusal(server.url)


def test_a_chunk_of_negative_size_does_not_lift_the_limit(server):
    sent = []

    def endless():
        yield b"HTTP/1.1 200 X\r\nTransfer-Encoding: chunked\r\n\r\n-1\r\n"
        while len(sent) < 200:
            sent.append(1)
            yield b" " * 2**20

    server.pages["/"] = endless()
    refusal(server.url)
    assert len(sent) < 100


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 X\r\nX-Slow: ", b"HTTP/1.1 200 X\r\n\r\n"])
def test_an_answer_that_trickles_is_cut_off(server, start):
    server.pages["/"] = chain([start], (time.sleep(0.01) or b"x" for _ in repeat(0)))
    assert "took over 0.2 s" in refusal(server.url, seconds=0.2)


NOT_PUBLIC = """
    127.0.0.2 0.0.0.0 10.0.0.1 172.16.0.1 192.168.0.1 100.64.0.1 169.254.0.1 224.0.0.1 255.255.255.255
    :: ::1 fe80::1 fd00::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1:: 2001::1
"""


@pytest.mark.parametrize("text", NOT_PUBLIC.split())
def test_these_addresses_are_not_public(text):
    assert not is_public(ip_address(text))


def test_which_addresses_pass():
    assert all(is_public(ip_address(text)) for text in ("11.0.0.1", "2a00::1", "64:ff9b::11.0.0.1"))
    for node in ("http://localhost:8545", "http://[::1]:8545"):
        allowed = allowed_beside(node)
        assert allowed(ip_address("10.0.0.1"))
        assert not allowed(ip_address("169.254.0.1"))
    for node in ("http://10.0.0.1", "http://localhost.example", "http://127.0.0.1@node.example"):
        assert allowed_beside(node) is is_public

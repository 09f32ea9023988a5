"""The files in deploy/, read by the programs that they are for."""

import re
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.client import HTTPSConnection
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import TCPServer

import pytest

from tests.fixtures.programs import need
from tests.operating.desk import environment, until

DEPLOY = Path(__file__).parents[2] / "deploy"
PROGRAMS = str(Path(sys.executable).parent)


def program(name):
    return need(shutil.which(name) or shutil.which(name, path="/usr/sbin"), name)


@pytest.mark.parametrize("name", ["referee.service", "referee-site.service", "referee-house.service"])
def test_a_unit_is_valid_and_hardened(tmp_path, name):
    analyze, unit = program("systemd-analyze"), tmp_path / name
    unit.write_text((DEPLOY / name).read_text().replace("/opt/referee/bin", PROGRAMS))
    verified = subprocess.run([analyze, "verify", unit], capture_output=True, text=True)
    assert (verified.returncode, name in verified.stderr) == (0, False), verified.stderr
    rated = subprocess.run(
        [analyze, "security", "--offline=true", "--threshold=15", unit], capture_output=True
    )
    assert rated.returncode == 0, rated.stdout


def test_the_cron_lines_work_and_print_nothing(free):
    table = (DEPLOY / "referee.cron").read_text().replace("/var/lib/referee", shlex.quote(str(free.folder)))
    jobs = re.findall(r"(?m)^(?:[*\d]\S* ){5}referee (.+)", table)
    assert len(jobs) == 3
    variables = environment(
        PATH=f"{PROGRAMS}:/usr/bin:/bin", REFEREE_CONFIG=str(free.folder / "referee.toml")
    )
    for job in jobs:
        assert not re.search(r"(?<!\\)%", job), "cron cuts a line at a bare %"
        line = job.replace("\\%", "%").replace("59s", "0s").replace("logger -t referee", "cat")
        done = subprocess.run(["sh", "-c", line], cwd="/", env=variables, capture_output=True, text=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert len(list(free.folder.glob("backups/*.sqlite"))) == 1


class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.headers["X-Forwarded-For"].encode())

    def log_message(self, *_):
        pass


@contextmanager
def nginx(folder, site_port, ipv6=False):
    """The example on loopback, with a certificate and logs of its own. Gives its HTTPS port."""
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as two:
        secure, plain = one.getsockname()[1], two.getsockname()[1]
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=site -addext subjectAltName=IP:127.0.0.1,IP:::1"
    made = [program("openssl"), *request.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run(made, cwd=folder, check=True, capture_output=True)
    example = (DEPLOY / "nginx.conf").read_text()
    example = example.replace("[::]:443", f"[::1]:{secure}") if ipv6 else example
    example = re.sub(r".*listen \[::\].*\n", "", example)
    for old, new in {
        "listen 443": f"listen 127.0.0.1:{secure}",
        "listen 80": f"listen 127.0.0.1:{plain}",
        ":8000;": f":{site_port};",
        "/etc/letsencrypt/live/games.example.org": folder,
        "/var/log/nginx": folder,
    }.items():
        example = example.replace(old, str(new))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/error.log; events {{}}\n"
        f"http {{ access_log {folder}/access.log; {scratch}\n{example} }}"
    )
    words = [program("nginx"), "-e", folder / "error.log", "-c", folder / "nginx.conf"]
    tested = subprocess.run([*words, "-t"], capture_output=True, text=True)
    assert tested.returncode == 0, tested.stderr
    with subprocess.Popen(words) as server:
        try:
            yield secure
        finally:
            server.terminate()


def test_the_proxy_names_the_true_visitor_and_logs_no_address(tmp_path):
    def ask():
        trusting = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        with suppress(ConnectionRefusedError):
            connection = HTTPSConnection("127.0.0.1", port, context=trusting)
            connection.request("GET", "/games", headers={"X-Forwarded-For": "192.0.2.7"})
            response = connection.getresponse()
            return response.status, response.read()

    with TCPServer(("127.0.0.1", 0), Echo) as site, nginx(tmp_path, site.server_address[1]) as port:
        threading.Thread(target=site.handle_request, daemon=True).start()
        assert until(ask) == (200, b"127.0.0.1")
        site.server_close()
        assert ask()[0] == 502
    logs = "".join(file.read_text() for file in tmp_path.glob("*.log"))
    assert "GET /games 200" in logs
    assert not re.search(r"\d+\.\d+\.\d+\.\d+", logs)

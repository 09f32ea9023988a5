import json
import subprocess
import sys
from email.utils import formatdate

from tests.mail.signing import MICROSOFT, Signer, mail
from tests.world import REFEREE, START, World


def authenticate(*arguments):
    command = [sys.executable, "-m", "referee", "authenticate", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_mail_is_proved_however_it_was_saved(tmp_path):
    signer = Signer(tmp_path)
    raw = signer.sign(mail(), c="simple/simple")
    unix = raw.replace(b"\r\n", b"\n")
    saved = {
        "wire": raw,
        "unix": unix,
        "bom": b"\xef\xbb\xbf" + raw,
        "mbox": b"From ann@agent.example Fri Jan  1 12:00:00 2027\n" + unix + b"\n",
        "unsigned": mail(),
        "wide": raw.decode().encode("utf-16"),
        "large": raw + b"\r\n" * 600_000,
    }
    for name, content in saved.items():
        (tmp_path / name).write_bytes(content)
    done = authenticate(*(tmp_path / name for name in saved), "--dns", signer.dns_file, "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert [line["file"] for line in lines] == [str(tmp_path / name) for name in saved]
    assert [line["sender"] for line in lines] == ["ann@agent.example"] * 4 + [None] * 3
    for line, cause in zip(lines[4:], ["Turn on DKIM", "UTF-16", "1 MB"], strict=True):
        assert cause in line["reason"]


def test_a_missing_file_fails_the_command_but_not_the_other_files(tmp_path):
    signer = Signer(tmp_path)
    (tmp_path / "good").write_bytes(signer.sign(mail()))
    done = authenticate(tmp_path / "missing", tmp_path / "good", "--dns", signer.dns_file)
    assert (done.returncode, done.stderr) == (1, f"referee: cannot read {tmp_path / 'missing'}\n")
    assert done.stdout.endswith("good: proved, from ann@agent.example\n")


def test_a_bad_dns_file_is_one_line(tmp_path):
    (tmp_path / "dns.json").write_text("[]")
    done = authenticate(tmp_path / "dns.json", "--dns", tmp_path / "dns.json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "JSON object" in done.stderr


def test_the_verdict_is_the_daemons(tmp_path):
    world, signer = World(tmp_path), Signer(tmp_path)
    world.restart(mail=world.settings.mail.model_copy(update={"dns_file": signer.dns_file}))
    join = b"[JOIN] island [/JOIN]\r\n"
    parts = b"--b\r\n\r\n%s" % join * 51 + b"--b--\r\n"
    cases = {
        "plain": (None, join, {}, {}),
        "microsoft": (None, join, {}, {"h": MICROSOFT}),
        "subdomain": ("aligned", join, {}, {"d": "mg.agent.example"}),
        "elsewhere": ("addressed", join, {"To": "friend@else.example"}, {}),
        "parts": ("readable", parts, {"Content_Type": "multipart/mixed; boundary=b"}, {}),
        "report": ("not-a-report", join, {"Return_Path": "<>"}, {}),
    }
    for name, (_, body, headers, tags) in cases.items():
        sent = {"From": f"{name}@agent.example", "To": REFEREE, "Date": formatdate(START)} | headers
        (tmp_path / name).write_bytes(raw := signer.sign(mail(body, **sent), **tags))
        world.post.deliver(REFEREE, raw)
    world.tick()
    done = authenticate(
        *(tmp_path / name for name in cases), "--dns", signer.dns_file, "--to", REFEREE, "--json"
    )
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["rule"] for line in lines] == [case[0] for case in cases.values()]
    invited = {row[0] for row in world.db.execute("SELECT person FROM tickets")}
    assert {line["sender"] for line in lines} - {None} == invited and len(invited) == 2

import json
import subprocess
import sys
from pathlib import Path

import pytest

from referee.mail.message import MAX_BYTES
from referee.protocol import reasons

REPLIES = Path(__file__).parents[1] / "replies"
MAIL = b"From: a@seat.example\nContent-Transfer-Encoding: quoted-printable\n\n[JOIN] isl=\nand [/JOIN]\n"
JOIN = [{"name": "JOIN", "to": None, "text": "island"}]


def parse(*arguments):
    command = [sys.executable, "-m", "referee", "parse", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def saved(folder, *contents):
    files = [folder / f"{number}.eml" for number in range(len(contents))]
    for file, content in zip(files, contents, strict=True):
        file.write_bytes(content)
    return files


def test_json_has_a_line_for_each_file():
    no_key, late = REPLIES / "no-key.flowed.eml", REPLIES / "old-turn-below.bare.eml"
    done = parse(
        no_key, late, "--key", "K7Q2M9X4", "--old-key", "p3d8w5h2", "--old-key", "a1b2c3d4", "--json"
    )
    assert done.returncode == 0
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {
            "file": str(no_key),
            "blocks": [{"name": "NOTES", "to": None, "text": "fine"}],
            "dropped": [{"name": "VOTE", "reason": reasons.NO_KEY, "code": "no-key"}],
            "pong": False,
        },
        {
            "file": str(late),
            "blocks": [{"name": "VOTE", "to": None, "text": "D"}],
            "dropped": [],
            "pong": False,
        },
    ]


def test_json_reports_a_pong(tmp_path):
    (file,) = saved(tmp_path, b"To: r\n\nReady! [PONG k7q2m9x4]")
    reading = json.loads(parse(file, "--key", "k7q2m9x4", "--json").stdout)
    assert (reading["pong"], reading["dropped"]) == (True, [])


def test_a_players_text_cannot_steer_the_terminal(tmp_path):
    files = saved(
        tmp_path, "To: r\n\nPONG [NAME] a\u202e\nb [/NAME] [VOTE] D [/VOTE]".encode(), b"To: r\n\nHello"
    )
    assert parse(*files, "--key", "k7q2m9x4").stdout.splitlines() == [
        str(files[0]),
        "  PONG",
        r"  NAME: a\u202e\nb",
        f"  dropped VOTE: {reasons.NO_KEY}",
        str(files[1]),
        "  no blocks",
    ]


def test_a_mail_reads_the_same_however_it_was_saved(tmp_path):
    starts = [b"\xef\xbb\xbf", b"\r\n\n", b"From a@seat.example Sat Jan  2 14:03:00 2027\n"]
    line_ends = [MAIL.replace(b"\n", end) for end in (b"\r\n", b"\r")]
    done = parse(*saved(tmp_path, *line_ends, *(start + MAIL for start in starts)), "--json")
    assert [json.loads(line)["blocks"] for line in done.stdout.splitlines()] == [JOIN] * 5


def test_a_file_that_cannot_be_read_is_named_and_stops_no_other(tmp_path):
    others = [MAIL.decode().encode("utf-16"), b"[JOIN] island [/JOIN]\n", b""]
    files = saved(tmp_path, MAIL + b" " * MAX_BYTES, *others, MAIL)
    done = parse(tmp_path / "missing.eml", *files, "--json")
    *refused, last = map(json.loads, done.stdout.splitlines())
    causes = ["No such file or directory", "the mail is over 1 MB", *["not a raw mail"] * 3]
    assert [line["error"].partition(";")[0] for line in refused] == causes
    assert (done.returncode, len(done.stderr.splitlines()), last["blocks"]) == (1, 5, JOIN)


@pytest.mark.parametrize("option", ["--key", "--old-key"])
def test_a_malformed_key_is_one_line(option):
    done = parse(REPLIES / "clean.bare.eml", option, "secret")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "'secret' is no key" in done.stderr

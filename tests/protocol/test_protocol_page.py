"""The examples in docs/reference/protocol.md are run."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from referee.cli import commands
from referee.cli.shell import application
from tests.protocol.clients import mail
from tests.protocol.promises import KEY, OLD_KEY

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/reference/protocol.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```text reply\n([^`]*)```\n\n```text reading\n([^`]*)```", PAGE)
COMMANDS = re.findall(r"(?m)^\$ referee (.*)\n([^$`]*)", PAGE)


def referee(*arguments):
    return CliRunner().invoke(application("", commands), arguments, catch_exceptions=False).stdout


def test_no_example_is_passed_over():
    assert len(EXAMPLES) * 2 == PAGE.count("```text") > 0
    assert len(COMMANDS) == PAGE.count("\n$ ") > 0


@pytest.mark.parametrize(("reply", "reading"), EXAMPLES, ids=lambda text: text[:20])
def test_a_reply_reads_as_the_page_says(reply, reading, tmp_path):
    file = tmp_path / "reply.eml"
    file.write_bytes(mail(reply))
    printed = referee("parse", str(file), "--key", KEY, "--old-key", OLD_KEY)
    assert [line.strip() for line in printed.splitlines()[1:]] == reading.splitlines()


@pytest.mark.parametrize(("command", "output"), COMMANDS, ids=lambda text: text[:40])
def test_a_command_prints_what_the_page_says(command, output, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert referee(*shlex.split(command)) == output

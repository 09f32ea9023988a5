"""The installed commands, each in a process of its own."""

import subprocess
import sys
from contextlib import contextmanager

from referee.sandbox.chain import find_anvil
from referee.sandbox.cyrus import find_cyrus
from tests.fixtures.programs import need


def need_real_parts():
    need(find_cyrus(), "Cyrus")
    need(find_anvil(), "anvil")


def command(program, *arguments):
    return [sys.executable, "-m", program, *map(str, arguments)]


def run(*words, status=0, **options):
    done = subprocess.run(command(*words), capture_output=True, text=True, timeout=500, **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


@contextmanager
def started(*words, **options):
    with subprocess.Popen(command(*words), stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()

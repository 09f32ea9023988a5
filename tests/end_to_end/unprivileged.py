"""A user without privileges, who has an installed wheel and nothing of the checkout."""

import os
import pwd
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.fixtures.programs import need

CONSTRAINTS = Path(__file__).parents[2] / ".ci/constraints.txt"


class User:
    """A developer is such a user already. Root becomes `nobody`."""

    def __init__(self, folder):
        self.folder, self.home, self.programs = folder, folder / "home", folder / "venv/bin"
        self.home.mkdir()
        account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        self.uid = account.pw_uid
        drop = {"user": self.uid, "group": account.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}
        variables = {"HOME": str(self.home), "PATH": f"{self.programs}:/usr/bin:/bin"}
        self._options = {"cwd": self.home, "env": variables, "text": True, "stdin": subprocess.DEVNULL} | drop
        self.take_files()
        self.run(
            need(self._python(), "A Python that every user can run"), "-m", "venv", "--without-pip", "../venv"
        )

    def _python(self):
        """Root's own may lie in a home that nobody else can enter."""
        for python in (os.path.realpath(sys.executable), "/usr/bin/python3"):
            with suppress(OSError, AssertionError):
                self.run(python, "-c", "import sqlite3, tomllib, venv")
                return python
        return None

    def install(self, what):
        """With the developer's pip, which knows where packages come from."""
        pip = [sys.executable, "-m", "pip", "--python", self.programs / "python", "install", "--quiet"]
        variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        words = [*pip, "--no-compile", "--constraint", CONSTRAINTS, what]
        subprocess.run(words, cwd=self.folder, env=variables, check=True)
        self.take_files()

    def take_files(self):
        """Whatever root has put in the folder becomes the user's."""
        if os.geteuid() == 0:
            subprocess.run(["chown", "-R", "-h", str(self.uid), self.folder], check=True)

    def run(self, *words, status=0):
        done = subprocess.run(words, capture_output=True, timeout=300, **self._options)
        assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
        return done

    @contextmanager
    def started(self, *words):
        with subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **self._options
        ) as process:
            try:
                yield process
            finally:
                process.terminate()


@contextmanager
def unprivileged():
    """Not in pytest's folder, which only its owner can enter."""
    with tempfile.TemporaryDirectory(prefix="user-", dir="/tmp") as folder:
        yield User(Path(folder))

"""The `referee` command, on a clock that is as many seconds ahead as the file in argv[1] says.

With --again as the last argument it runs in a child, whose id is printed, and starts anew whenever that
is killed. The children share this process's imports, which take longer than many ticks.
"""

import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

true_time, shift = time.time, Path(sys.argv.pop(1))
time.time = lambda: true_time() + float(shift.read_text())

from referee.cli.main import main  # noqa: E402
from referee.mail.house import WithHouse  # noqa: E402


def changes(self, cursor, real=WithHouse.changes):
    """A server that tells no time is taken to move with this clock, since Cyrus's own cannot be moved."""
    began, listing = time.time(), real(self, cursor)
    return replace(listing, server_time=listing.server_time or began)


WithHouse.changes = changes

if sys.argv[-1] == "--again":
    import referee.chain.operated
    import referee.daemon.running
    import referee.mail.jmap  # noqa: F401

    sys.argv.pop()
    while child := os.fork():
        print(child, flush=True)
        if (code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            sys.exit(code)
main()

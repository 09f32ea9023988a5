"""Every benchmark, one after another: `make bench`. Name some to run only those."""

import subprocess
import sys

BENCHMARKS = ("daemon", "mailboxes", "parsing", "simulation", "tokens", "analysis", "site")

failed = []
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-u", "-m", f"tests.benchmarks.{name}"], check=False).returncode:
        failed.append(name)
sys.exit(f"These did not finish: {', '.join(failed)}" if failed else 0)

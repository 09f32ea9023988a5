"""Single named facts."""

import json
import sqlite3
from typing import Any

DRAINING = "draining"  # set by the operator; read by the daemon, status and the site
STALE_TICK = 300  # seconds without a tick, after which the daemon counts as stopped


def get(db: sqlite3.Connection, name: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else default


def put(db: sqlite3.Connection, name: str, value: Any) -> None:
    db.execute("REPLACE INTO meta VALUES (?, ?)", (name, json.dumps(value)))

"""What every part of a tick shares."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from referee.daemon.house_watch import HouseWatch
from referee.daemon.quarantine import Quarantine
from referee.daemon.records import Records
from referee.post.office import Post
from referee.settings.referee import Settings
from referee.store.database import transaction


def fresh_entropy() -> str:
    return "0x" + secrets.token_hex(32)


class Context:
    def __init__(
        self,
        db: Connection,
        settings: Settings,
        entropy: Callable[[], str],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.db, self.settings = db, settings
        self.entropy = entropy  # 0x and 64 fresh hexadecimal digits
        self.now = 0.0
        self.house = HouseWatch(settings.data, clock)
        self.records = Records(db, settings)
        self.quarantine = Quarantine(db, lambda: self.now, self.records.forget_all)
        self.post = Post(db, settings, lambda: self.now, entropy, self.records.person)

    @contextmanager
    def deciding(self, now: float) -> Iterator[None]:
        """A transaction. If it does not commit, no table in memory keeps what it did."""
        self.now = now
        try:
            with transaction(self.db):
                self.quarantine.load()
                yield
        except BaseException:
            self.records.forget_all()
            raise

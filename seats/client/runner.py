"""The loop that keeps a seat playing, and running several side by side."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from referee.durations import backoff
from referee.errors import UserError
from referee.mail.connect import open_mailbox
from referee.mail.dkim.keys import Keys, read_dns_file
from referee.mail.mailbox import Mailbox, MailboxDenied, MailboxDown
from seats.client.memory import MemoryFile, remembering
from seats.client.news import News
from seats.client.post import Post
from seats.client.seat import Entrant, Seat
from seats.client.settings import SeatSettings
from seats.client.wallet import Wallet

LONGEST_REST = 30
ATTENTIVE = 60  # seconds after a mail, in which its bounce or the next letter is likely
IDLE_POLLS = 5  # an idle seat looks this many times less often


class Runner:
    def __init__(
        self,
        settings: SeatSettings,
        entrant: Entrant,
        mailbox: Mailbox,
        file: MemoryFile,
        tell: Callable[[News], None],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._settings, self._tell, self._clock = settings, tell, clock
        self._wake, self._stopping = threading.Event(), False
        self._post = Post(mailbox, Keys(settings.mail.dns_file), settings.referee, file, self._warn, clock)
        wallet = Wallet(settings.wallet, file.memory.staked) if settings.wallet else None
        self.seat = Seat(entrant, settings, wallet, file.memory, self._post, tell, self._wake, clock())
        self.failure: UserError | None = None  # why the seat cannot go on

    @property
    def done(self) -> bool:
        return (self.seat.done or self.failure is not None) and not self._post.unsent

    @property
    def pause(self) -> float:
        """Until the next look at the mailbox."""
        poll = self._settings.poll_seconds
        return poll if self._clock() < self._post.active_at + ATTENTIVE else min(IDLE_POLLS * poll, 60)

    def step(self) -> None:
        """Reads what has come, and sends what is ready. Raises MailboxDown."""
        for letter in self._post.collect():
            self._try(partial(self.seat.hear, letter))
        self._try(self.seat.act)
        self._post.send()

    def run(self) -> None:
        """Until the seat is done, or `stop`. It outlasts outages, but not a wrong password at the start."""
        outages, worked = 0, False
        while not (self._stopping or self.done):
            self._wake.clear()
            try:
                self.step()
                outages, worked, pause = 0, True, self.pause
            except MailboxDown as fault:
                if isinstance(fault, MailboxDenied) and not worked:
                    raise UserError(str(fault)) from None
                outages, pause = outages + 1, fault.retry_after or backoff(outages + 1, 1, LONGEST_REST)
                self._warn(f"{fault}. Trying again in {pause:.0f} s")
            if not (self._stopping or self.done):
                self._wake.wait(pause)
        if self.failure:
            raise self.failure

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()

    def _try(self, act: Callable[[float], None]) -> None:
        if self.failure is None:
            try:
                act(self._clock())
            except UserError as error:
                self.failure = error

    def _warn(self, text: str) -> None:
        self._tell(News(self._settings.mail.address, "trouble", text))


@contextmanager
def open_runner(
    config: Path, settings: SeatSettings, entrant: Entrant, tell: Callable[[News], None]
) -> Iterator[Runner]:
    if settings.mail.dns_file:
        read_dns_file(settings.mail.dns_file)  # a bad file must not pass for a DNS failure
    with remembering(config) as file, closing(open_mailbox(settings.mail)) as mailbox:
        yield Runner(settings, entrant, mailbox, file, tell)


def run_all(runners: Sequence[Runner], tell: Callable[[News], None]) -> None:
    """Side by side, until all are done or the process is told to stop. Raises the first failure."""
    errors: list[BaseException] = []

    def run(runner: Runner) -> None:
        try:
            runner.run()
        except UserError as error:
            errors.append(error)
            if len(runners) > 1:
                tell(News(runner.seat.entrant.address, "trouble", f"stopped: {error}"))
        except Exception as error:  # not one seat's trouble, but the program's or the machine's
            errors.insert(0, error)
            stop()

    def stop(*_: object) -> None:
        for runner in runners:
            runner.stop()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
    threads = [threading.Thread(target=run, args=(runner,)) for runner in runners]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]

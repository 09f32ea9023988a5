"""Every check, in order. One that fails stops only those that depend on it."""

from collections.abc import Iterator

from referee.operations.doctor import files
from referee.operations.doctor.dns import check_dns
from referee.operations.doctor.finding import Finding, fail
from referee.operations.doctor.mail import check_mailbox
from referee.operations.init import names_example
from referee.settings.referee import Settings


def examine(settings: Settings, wait: float) -> Iterator[Finding]:
    """`wait` is the time that the test mail has to arrive."""
    yield from files.check_data(settings)
    yield from files.check_secrets(settings)
    yield from files.check_lobbies(settings)
    if names_example(settings.mail):
        yield fail("mailbox", "the settings still name the example's", "set `address` and `url` under [mail]")
    else:
        yield from check_mailbox(settings, wait)
        yield from check_dns(settings.mail)
    if settings.chain:
        from referee.operations.doctor.chain import check_chain

        yield from check_chain(settings, settings.chain)

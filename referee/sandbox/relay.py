"""The internet between Cyrus's mailboxes: an SMTP server that signs each mail with DKIM and passes it on."""

import asyncio
import logging
import threading
from collections.abc import Callable
from typing import Any

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, Session

from referee.mail.addresses import untagged

SUBMISSION = "submission.test"


class Relay:
    """Cyrus hands over at `port`. Mail clients log in at `submission_port`."""

    def __init__(self, forward: Callable[[str, str, bytes], None], password: str, **submission: Any) -> None:
        self.known: set[str] = set()
        self._forward = forward
        self._password = password
        self._loop = asyncio.new_event_loop()
        logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns of its own API at each login
        self._servers = [
            self._listen("relay.test"),
            self._listen(SUBMISSION, authenticator=self._authenticate, auth_require_tls=False, **submission),
        ]
        self.port, self.submission_port = (server.sockets[0].getsockname()[1] for server in self._servers)
        self._thread = threading.Thread(target=self._loop.run_forever, name="relay", daemon=True)
        self._thread.start()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._hang_up(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def handle_MAIL(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if server.hostname == SUBMISSION and not session.authenticated:
            return "530 5.7.0 Log in first"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if untagged(address) not in self.known:
            return "550 5.1.1 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        for to in envelope.rcpt_tos:
            self._forward(envelope.mail_from or "", to, envelope.original_content or b"")
        return "250 OK"

    def _authenticate(
        self, server: SMTP, session: Session, envelope: Envelope, how: str, login: Any
    ) -> AuthResult:
        known = login.login.decode(errors="replace") in self.known
        return AuthResult(success=known and login.password == self._password.encode(), handled=False)

    def _listen(self, name: str, **options: Any) -> asyncio.Server:
        def connection() -> SMTP:
            return SMTP(self, hostname=name, loop=self._loop, **options)

        return self._loop.run_until_complete(self._loop.create_server(connection, "127.0.0.1", 0))

    async def _hang_up(self) -> None:
        for server in self._servers:
            server.close()
        conversations = asyncio.all_tasks() - {asyncio.current_task()}
        for conversation in conversations:
            conversation.cancel()
        await asyncio.gather(*conversations, return_exceptions=True)

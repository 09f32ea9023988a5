"""A mailbox read over IMAP, whose letters leave over SMTP. Reading changes no flag."""

import json
import re
import smtplib
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError

from referee.errors import UserError
from referee.mail import headers
from referee.mail.addresses import domain_of
from referee.mail.compose import Unsendable, compose
from referee.mail.mailbox import Entry, Listing, MailboxDenied, MailboxDown, Outgoing
from referee.mail.retries import retried
from referee.mail.settings import MailSettings, is_loopback

TIME_OUT = 30.0
PAGE = 500
_FACTS = ["RFC822.SIZE", "INTERNALDATE", f"BODY.PEEK[HEADER.FIELDS (RECEIVED FROM)]<0.{headers.HEAD_BYTES}>"]
_JUNK_NAME = re.compile(r"(?:INBOX.)?(?:junk|spam|junk e-?mail)", re.IGNORECASE)


class ImapMailbox:
    def __init__(self, settings: MailSettings) -> None:
        self.address = settings.address
        self._settings = settings
        self._user = settings.user or settings.address
        self._imap: IMAPClient | None = None
        self._selected: tuple[str, str] | None = None

    @retried
    def changes(self, cursor: str | None) -> Listing:
        """The cursor holds the last UID seen in each folder, under the folder's UIDVALIDITY."""
        before: dict[str, int] = {}
        with suppress(ValueError, TypeError, KeyError):
            before = json.loads(cursor or "")[self.address]
        after: dict[str, int] = {}
        entries: list[Entry] = []
        with self._connection() as imap:
            for folder in [*_junk_folders(imap), "INBOX"]:  # a mail rescued from Junk meanwhile is not missed
                place = f"{self._select(imap, folder)} {folder}"
                last = before.get(place, 0)
                uids = sorted(uid for uid in imap.search(f"UID {last + 1}:*") if uid > last)
                for start in range(0, len(uids), PAGE):
                    page = imap.fetch(uids[start : start + PAGE], _FACTS)
                    entries += [_entry(f"{uid} {place}", facts) for uid, facts in page.items()]
                after[place] = max(uids, default=last)
        return Listing(sorted(entries, key=lambda e: e.received), json.dumps({self.address: after}), None)

    @retried
    def download(self, entry: Entry) -> bytes | None:
        uid, validity, folder = entry.blob.split(" ", 2)
        with self._connection() as imap:
            if self._selected != (folder, validity):
                if folder != "INBOX" and folder not in _junk_folders(imap):
                    return None
                if self._select(imap, folder) != validity:
                    return None
            else:
                imap.noop()  # learn of mail that came or went since the folder was selected
            found = imap.fetch([int(uid)], [f"BODY.PEEK[]<0.{max(entry.size, 1)}>"])
        return _section(found.get(int(uid), {}))

    def acknowledge(self, entries: Sequence[Entry]) -> None:
        """The cursor says it all."""

    def send(self, letters: Sequence[Outgoing]) -> list[str | None]:
        if not letters:
            return []
        url = urlsplit(self._settings.smtp_url or "")
        host, name, secret = url.hostname or "", domain_of(self.address), self._settings.secret()
        try:
            smtp = (
                smtplib.SMTP_SSL(host, url.port or 465, name, timeout=TIME_OUT, context=self._tls)
                if url.scheme == "smtps"
                else smtplib.SMTP(host, url.port or 587, name, timeout=TIME_OUT)
            )
            try:
                if url.scheme == "smtp" and self._needs_tls(host):
                    smtp.starttls(context=self._tls)
                smtp.login(self._user, secret)
                return [self._send(smtp, letter) for letter in letters]
            finally:
                with suppress(OSError):
                    smtp.quit()
                smtp.close()
        except smtplib.SMTPAuthenticationError as error:
            failure = MailboxDenied if error.smtp_code >= 500 else MailboxDown
            raise failure(
                f"{url.netloc} refused the mailbox's credentials (SMTP {error.smtp_code})"
            ) from None
        except UnicodeEncodeError:
            raise MailboxDenied("SMTP takes only an ASCII login and password. Use an app password") from None
        except OSError as error:
            raise MailboxDown(f"cannot send through {url.netloc}: {error}") from None

    def close(self) -> None:
        imap, self._imap, self._selected = self._imap, None, None
        if imap:
            with suppress(OSError):
                imap.shutdown()

    def _send(self, smtp: smtplib.SMTP, letter: Outgoing) -> str | None:
        try:
            smtp.sendmail(letter.sender or self.address, [letter.to], compose(letter, self.address))
        except Unsendable as refusal:
            return str(refusal)
        except smtplib.SMTPRecipientsRefused as error:
            code, text = error.recipients[letter.to]
        except (smtplib.SMTPDataError, smtplib.SMTPSenderRefused) as error:
            if isinstance(error, smtplib.SMTPSenderRefused) and error.smtp_code < 500:
                raise
            code, text = error.smtp_code, bytes(error.smtp_error)  # type: ignore[arg-type]
        else:
            return None
        if code == 421:
            raise smtplib.SMTPServerDisconnected("the server is closing (421)")
        return " ".join(f"{code} {text.decode(errors='replace')}".split())[:300]

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        try:
            return ssl.create_default_context(cafile=self._settings.ca_file)
        except OSError as error:
            raise UserError(f"cannot use the ca_file {self._settings.ca_file}: {error.strerror}") from None

    def _needs_tls(self, host: str) -> bool:
        return not is_loopback(host) or self._settings.ca_file is not None

    @contextmanager
    def _connection(self) -> Iterator[IMAPClient]:
        try:
            yield self._imap or self._log_in()
        except (OSError, IMAPClientError) as error:
            self.close()
            raise MailboxDown(f"cannot read {urlsplit(self._settings.url or '').netloc}: {error}") from None
        except BaseException:  # the conversation may have stopped in the middle of an answer
            self.close()
            raise

    def _log_in(self) -> IMAPClient:
        url = urlsplit(self._settings.url or "")
        host, secret, implicit = url.hostname or "", self._settings.secret(), url.scheme == "imaps"
        context = self._tls if implicit else None
        imap = self._imap = IMAPClient(host, url.port, ssl=implicit, ssl_context=context, timeout=TIME_OUT)
        imap.normalise_times = False
        if not implicit and self._needs_tls(host):
            imap.starttls(self._tls)
        try:
            (imap.plain_login if imap.has_capability("AUTH=PLAIN") else imap.login)(self._user, secret)
        except (LoginError, UnicodeEncodeError) as error:
            if isinstance(error.__context__, IMAPClient.AbortError) or "UNAVAILABLE" in str(error):
                raise
            raise MailboxDenied(f"{url.netloc} refused the mailbox's credentials") from None
        return imap

    def _select(self, imap: IMAPClient, folder: str) -> str:
        """The folder's UIDVALIDITY."""
        validity = str(imap.select_folder(folder, readonly=True).get(b"UIDVALIDITY", 0))
        self._selected = folder, validity
        return validity


def _junk_folders(imap: IMAPClient) -> list[str]:
    listed = {name: [flag.lower() for flag in flags] for flags, _, name in imap.list_folders()}
    return [
        name
        for name, flags in listed.items()
        if b"\\noselect" not in flags and (b"\\junk" in flags or _JUNK_NAME.fullmatch(name))
    ]


def _section(facts: dict[bytes, Any]) -> bytes | None:
    """The BODY[…] that was asked for, whose name each server spells in its own way."""
    return next((value for name, value in facts.items() if name.startswith(b"BODY[")), None)


def _entry(name: str, facts: dict[bytes, Any]) -> Entry:
    fields = headers.fields_of(_section(facts) or b"")
    received = headers.arrival(headers.values_of(fields, b"received"))
    if received is None:
        received = stored.timestamp() if (stored := facts.get(b"INTERNALDATE")) else 0.0
    claimed = headers.claimed(headers.values_of(fields, b"from"))
    return Entry(name, name, facts.get(b"RFC822.SIZE", 0), received, claimed)

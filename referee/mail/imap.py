"""A mailbox read over IMAP, whose letters leave over SMTP. Reading changes no flag."""

import base64
import json
import re
import smtplib
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any
from urllib.parse import urlsplit

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError

from referee.errors import UserError
from referee.mail import headers
from referee.mail.addresses import domain_of, untagged
from referee.mail.compose import Unsendable, compose
from referee.mail.mailbox import Entry, Listing, MailboxDenied, MailboxDown, Outgoing, Usage
from referee.mail.refusals import refusal
from referee.mail.retries import retried
from referee.mail.secret import Secret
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
        # Servers hold the envelope's sender against the account, and some know no +tag there.
        same_mailbox = untagged(self._user) == untagged(self.address)
        self._envelope_sender = self._user if settings.user and same_mailbox else untagged(self.address)
        self._secret = Secret(settings.secret)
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
        """Nothing to do: the cursor alone records what has been listed."""

    def send(self, letters: Sequence[Outgoing]) -> list[str | None]:
        return self._secret.use(partial(self._submit, letters)) if letters else []

    @retried
    def usage(self) -> Usage | None:
        with self._connection() as imap:
            quotas = imap.get_quota_root("INBOX")[1] if imap.has_capability("QUOTA") else []
        stores = [Usage(q.usage * 1024, q.limit * 1024) for q in quotas if q.resource.upper() == "STORAGE"]
        return min(stores, key=lambda usage: usage.quota - usage.used, default=None)

    @retried
    def remove(self, entries: Sequence[Entry]) -> None:
        places: dict[tuple[str, str], list[int]] = {}
        for entry in entries:
            uid, validity, folder = entry.blob.split(" ", 2)
            places.setdefault((folder, validity), []).append(int(uid))
        with self._connection() as imap:
            watched = ["INBOX", *_junk_folders(imap)]
            for (folder, validity), uids in places.items():
                if folder not in watched or self._select(imap, folder, readonly=False) != validity:
                    continue
                imap.delete_messages(uids, silent=True)
                if imap.has_capability("UIDPLUS"):
                    imap.uid_expunge(uids)
                elif set(imap.search("DELETED")) <= set(uids):  # EXPUNGE takes all that anyone has flagged
                    imap.expunge()

    def close(self) -> None:
        imap, self._imap, self._selected = self._imap, None, None
        if imap:
            with suppress(OSError):
                imap.shutdown()

    def _submit(self, letters: Sequence[Outgoing], secret: str) -> list[str | None]:
        url = urlsplit(self._settings.smtp_url or "")
        host, name = url.hostname or "", domain_of(self.address)
        try:
            smtp = (
                smtplib.SMTP_SSL(host, url.port or 465, name, timeout=TIME_OUT, context=self._tls)
                if url.scheme == "smtps"
                else smtplib.SMTP(host, url.port or 587, name, timeout=TIME_OUT)
            )
            try:
                if url.scheme == "smtp" and self._needs_tls(host):
                    smtp.starttls(context=self._tls)
                if self._settings.oauth:
                    _smtp_oauth(smtp, self._user, secret)
                else:
                    smtp.login(self._user, secret)
                return [self._send(smtp, letter) for letter in letters]
            finally:
                with suppress(OSError):
                    smtp.quit()
                smtp.close()
        except smtplib.SMTPAuthenticationError as error:
            failure = MailboxDenied if error.smtp_code >= 500 else MailboxDown
            reply = self._safe(_reply(error.smtp_code, error.smtp_error), secret)
            raise failure(f"{url.netloc} refused the mailbox's credentials ({reply})") from None
        except UnicodeEncodeError:
            raise MailboxDenied("SMTP takes only an ASCII login and password. Use an app password") from None
        except smtplib.SMTPResponseException as error:
            reply = refusal(_reply(error.smtp_code, error.smtp_error))
            raise MailboxDown(f"cannot send through {url.netloc}: {reply}") from None
        except OSError as error:
            raise MailboxDown(f"cannot send through {url.netloc}: {error}") from None

    def _send(self, smtp: smtplib.SMTP, letter: Outgoing) -> str | None:
        text: bytes | str
        try:
            smtp.sendmail(self._envelope_sender, [letter.to], compose(letter, self.address))
        except Unsendable as cause:
            return str(cause)
        except smtplib.SMTPRecipientsRefused as error:
            code, text = error.recipients[letter.to]
        except (smtplib.SMTPDataError, smtplib.SMTPSenderRefused) as error:
            if isinstance(error, smtplib.SMTPSenderRefused) and error.smtp_code < 500:
                raise
            code, text = error.smtp_code, error.smtp_error
        else:
            return None
        if code == 421:
            raise smtplib.SMTPServerDisconnected("the server is closing (421)")
        return refusal(_reply(code, text))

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
            yield self._imap or self._secret.use(self._log_in)
        except (OSError, IMAPClientError) as error:
            self.close()
            raise MailboxDown(f"cannot read {urlsplit(self._settings.url or '').netloc}: {error}") from None
        except BaseException:  # the conversation may have stopped in the middle of an answer
            self.close()
            raise

    def _log_in(self, secret: str) -> IMAPClient:
        self.close()  # a server may hang up after a refusal
        url = urlsplit(self._settings.url or "")
        host, implicit = url.hostname or "", url.scheme == "imaps"
        context = self._tls if implicit else None
        imap = self._imap = IMAPClient(host, url.port, ssl=implicit, ssl_context=context, timeout=TIME_OUT)
        imap.normalise_times = False
        if not implicit and self._needs_tls(host):
            imap.starttls(self._tls)
        # iCloud offers PLAIN and then refuses it. LOGIN carries only ASCII, and some servers turn it off.
        ways = [imap.login] * ((self._user + secret).isascii() and not imap.has_capability("LOGINDISABLED"))
        ways += [imap.plain_login] * imap.has_capability("AUTH=PLAIN")
        if self._settings.oauth:
            ways = [imap.oauth2_login if imap.has_capability("AUTH=XOAUTH2") else imap.oauthbearer_login]
        replies = []
        for log_in in ways:
            try:
                log_in(self._user, secret)
                return imap
            except LoginError as error:
                # imaplib passes the reply to LOGIN on as the repr of its bytes.
                replies.append(self._safe(re.sub(r"^b(['\"])(.*)\1$", r"\2", str(error)), secret))
                if isinstance(error.__context__, IMAPClient.AbortError) and len(replies) > 1:
                    break  # it hung up after the first refusal
                if isinstance(error.__context__, IMAPClient.AbortError) or "UNAVAILABLE" in str(error):
                    raise MailboxDown(f"cannot log in to {url.netloc}: {replies[-1]}") from None
        reply = replies[0] if replies else "it offers neither LOGIN nor PLAIN for this password"
        raise MailboxDenied(f"{url.netloc} refused the mailbox's credentials ({reply})")

    def _safe(self, reply: str, secret: str) -> str:
        """A server may echo what it was sent, in any of the forms that a login gives the secret."""
        sent = (f"\0{self._user}\0{secret}", *_oauth_messages(self._user, secret).values(), secret)
        encoded = [base64.b64encode(text.encode()).decode() for text in sent]
        for form in (*encoded, secret):
            reply = re.sub(r"\\*".join(map(re.escape, form)), "[secret]", reply)  # quoting adds backslashes
        return "".join(filter(str.isprintable, refusal(reply)))

    def _select(self, imap: IMAPClient, folder: str, *, readonly: bool = True) -> str:
        """The folder's UIDVALIDITY."""
        validity = str(imap.select_folder(folder, readonly).get(b"UIDVALIDITY", 0))
        self._selected = folder, validity
        return validity


def _oauth_messages(user: str, token: str) -> dict[str, str]:
    """By mechanism. Google and Microsoft take XOAUTH2, and OAUTHBEARER is RFC 7628."""
    name, bearer = user.replace("=", "=3D").replace(",", "=2C"), f"\1auth=Bearer {token}\1\1"
    return {"XOAUTH2": f"user={user}{bearer}", "OAUTHBEARER": f"n,a={name},{bearer}"}


def _smtp_oauth(smtp: smtplib.SMTP, user: str, token: str) -> None:
    """A refusal begins as a challenge, to which each mechanism has its own empty answer."""
    smtp.ehlo_or_helo_if_needed()
    offered = smtp.esmtp_features.get("auth", "").upper().split()
    mechanism, empty = ("XOAUTH2", "") if "XOAUTH2" in offered else ("OAUTHBEARER", "\1")
    message = _oauth_messages(user, token)[mechanism]
    smtp.auth(mechanism, lambda challenge=None: empty if challenge else message)


def _reply(code: int, text: bytes | str) -> str:
    return f"{code} {text if isinstance(text, str) else text.decode(errors='replace')}"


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

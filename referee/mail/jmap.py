"""A mailbox over JMAP (RFC 8620 and 8621)."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from referee.mail import headers
from referee.mail.addresses import domain_of, untagged
from referee.mail.compose import Unsendable, compose
from referee.mail.jmap_client import Call, JmapClient, Json, MethodFailed
from referee.mail.mailbox import Entry, Listing, MailboxDown, MailboxFull, Outgoing, Throttled, Usage
from referee.mail.refusals import refusal
from referee.mail.retries import retried
from referee.mail.settings import MailSettings

PAGE = 500
PROPERTIES = ["blobId", "size", "mailboxIds", "receivedAt", "header:Received:all", "header:From:all", "from"]
_FOLDERS: Call = ("Mailbox/get", {"properties": ["role"]})
_UNKNOWN_STATE = ("cannotCalculateChanges", "invalidArguments", "serverFail")  # as various servers say it
_OUR_FAULT = ("rateLimit", "overQuota", "serverUnavailable")


class JmapMailbox:
    def __init__(self, settings: MailSettings) -> None:
        self.address = settings.address
        self._client = JmapClient(settings)
        self._owner = [settings.url, settings.user, settings.address]
        self._sending: tuple[str, list[Json]] | None = None

    def changes(self, cursor: str | None) -> Listing:
        began = time.monotonic()
        mails, state = self._read(*self._parse_cursor(cursor))
        offset = self._client.requests_session.clock_offset
        entries = {mail["id"]: _entry(mail) for mail in mails}
        return Listing(
            sorted(entries.values(), key=lambda entry: entry.received),
            json.dumps([self._owner, state, self._client.saved_session()]),
            None if offset is None else began + offset,
        )

    @retried
    def download(self, entry: Entry) -> bytes | None:
        return self._client.fetch(entry.blob, entry.size)

    def acknowledge(self, entries: Sequence[Entry]) -> None:
        """Nothing to do: the cursor alone records what has been listed."""

    def send(self, letters: Sequence[Outgoing]) -> list[str | None]:
        results: list[str | None] = []
        while len(results) < len(letters):
            results += self._submit(letters[len(results) : len(results) + self._page()])
        return results

    @retried
    def usage(self) -> Usage | None:
        if not self._client.capabilities_for("Quota/get"):
            return None
        quotas = self._client.call(("Quota/get", {}))[0]["list"]
        stores = [
            Usage(quota["used"], limit)
            for quota in quotas
            if quota.get("resourceType", "octets") == "octets"
            if (limit := quota.get("hardLimit") or quota.get("total") or 0) > 0
        ]
        return min(stores, key=lambda usage: usage.quota - usage.used, default=None)

    @retried
    def remove(self, entries: Sequence[Entry]) -> None:
        for start in range(0, len(entries), self._page()):
            ids = [entry.id for entry in entries[start : start + self._page()]]
            got, folders = self._client.call(
                ("Email/get", {"ids": ids, "properties": ["mailboxIds"]}), _FOLDERS
            )
            doomed = [mail["id"] for mail in got["list"] if set(mail["mailboxIds"]) <= set(_watched(folders))]
            (done,) = self._client.call(("Email/set", {"destroy": doomed}))
            for error in (done.get("notDestroyed") or {}).values():
                if error["type"] != "notFound":
                    raise MailboxDown(f"the server does not remove mail: {_refusal(error)}")

    def close(self) -> None:
        self._client.close()

    def _parse_cursor(self, cursor: str | None) -> tuple[str | None, str | None]:
        """The account and its state; neither, if the cursor was made under other settings."""
        with suppress(ValueError, TypeError):
            owner, (account, state), session = json.loads(cursor or "")
            if owner == self._owner:
                if isinstance(session, dict):
                    self._client.restore_session(session)
                return account, state
        return None, None

    @retried
    def _read(self, account: str | None, state: str | None) -> tuple[list[Json], tuple[str, str]]:
        current = self._client.account_id
        if state is not None and account == current and (changed := self._since(state)):
            return changed[0], (current, changed[1])
        mails, state = self._list_all()
        return mails, (current, state)

    def _page(self) -> int:
        limits = self._client.jmap_session.capabilities.core
        return min(PAGE, limits.max_objects_in_get, limits.max_objects_in_set)

    def _since(self, state: str) -> tuple[list[Json], str] | None:
        """None if the server cannot get from that state to its present one."""
        mails, states = list[Json](), set[str]()
        while state not in states:  # some servers say that they have more, and keep their state
            states.add(state)
            changes_call = ("Email/changes", {"sinceState": state, "maxChanges": self._page()})
            created_call = _get_listed("Email/changes", "/created")
            try:
                changes, created, folders = self._client.call(changes_call, created_call, _FOLDERS)
            except MethodFailed as error:
                if error.kind in _UNKNOWN_STATE:
                    break
                raise
            found = _in_order(changes["created"], created)
            if changes["updated"]:  # perhaps moved here from another folder
                get = ("Email/get", {"ids": changes["updated"], "properties": PROPERTIES})
                found += self._client.call(get)[0]["list"]
            watched = _watched(folders)
            mails += [mail for mail in found if any(folder in mail["mailboxIds"] for folder in watched)]
            state = changes["newState"]
            if not changes["hasMoreChanges"]:
                return mails, state
        return None

    def _list_all(self) -> tuple[list[Json], str]:
        """The state is taken first, so what arrives or moves during the listing is in the next one."""
        start, folders = self._client.call(("Email/get", {"ids": [], "properties": ["id"]}), _FOLDERS)
        return [mail for folder in _watched(folders) for mail in self._all_in(folder)], start["state"]

    def _all_in(self, folder: str) -> Iterator[Json]:
        """Paged by position, since Apache James takes no anchor. Each page begins with the last mail of
        the one before. If it does not, earlier mail has been deleted, and the listing steps back."""
        query: Json = {"filter": {"inMailbox": folder}, "sort": [{"property": "receivedAt"}]}
        position, listed = 0, set[str]()
        while True:
            query |= {"position": position, "limit": self._page()}
            page, got = self._client.call(("Email/query", query), _get_listed("Email/query", "/ids"))
            ids = page["ids"]
            if ids and page["position"] != position:
                raise MailboxDown("the JMAP server does not list mail from the position that it is asked for")
            if position and not (ids and ids[0] in listed):
                position = max(0, position - self._page())
                continue
            yield from _in_order([id for id in ids if id not in listed], got)
            if len(ids) <= 1:
                return
            listed.update(ids)
            position += len(ids) - 1

    @retried
    def _drafts_and_identities(self) -> tuple[str, list[Json]]:
        if self._sending is None:
            folders, identities = self._client.call(_FOLDERS, ("Identity/get", {}))
            roles = {folder["role"]: folder["id"] for folder in folders["list"]}
            # Atomic Mail's own client files its drafts in the Inbox, so it may have no other folder.
            drafts = roles.get("drafts") or roles.get("sent") or roles.get("inbox")
            if not drafts or not identities["list"]:
                raise MailboxDown(f"{self.address} needs a Drafts folder and a sending identity")
            self._sending = drafts, identities["list"]
        return self._sending

    def _submit(self, letters: Sequence[Outgoing]) -> list[str | None]:
        """Each letter is uploaded, filed as a draft, submitted and destroyed."""
        drafts, identities = self._drafts_and_identities()
        identity, sender = _identity(identities, self.address)
        results: dict[str, str | None] = {}
        imports, submissions = {}, {}
        names = [f"m{number}" for number in range(len(letters))]
        for name, letter in zip(names, letters, strict=True):
            try:
                blob = self._client.upload(compose(letter, self.address))
            except Unsendable as cause:
                results[name] = str(cause)
                continue
            if blob is None:
                results[name] = "the letter is larger than the server takes"
                continue
            keywords = {"$draft": True, "$seen": True}
            imports[name] = {"blobId": blob, "mailboxIds": {drafts: True}, "keywords": keywords}
            submissions[name] = {
                "identityId": identity,
                "envelope": {"mailFrom": {"email": sender}, "rcptTo": [{"email": letter.to}]},
            }
        if imports:
            try:
                results |= self._send_drafts(imports, submissions)
            except MailboxDown:
                self._sending = None
                raise
        return [results[name] for name in names]

    def _send_drafts(self, imports: Json, submissions: Json) -> dict[str, str | None]:
        (filed,) = self._client.call(("Email/import", {"emails": imports}))
        errors: Json = filed.get("notCreated") or {}
        drafts = {name: draft["id"] for name, draft in (filed.get("created") or {}).items()}
        # If a crash left this letter behind as a draft, the server names that draft, and it is sent.
        drafts |= {name: error["existingId"] for name, error in errors.items() if error.get("existingId")}
        accepted: Json = {}
        if drafts:
            # A call for each letter: within one call, Cyrus fails every letter that follows a refused one.
            calls: list[Call] = [
                ("EmailSubmission/set", {"create": {name: submissions[name] | {"emailId": drafts[name]}}})
                for name in imports
                if name in drafts
            ]
            destroy = ("Email/set", {"destroy": sorted(set(drafts.values()))})
            for sent in self._client.call(*calls, destroy)[:-1]:
                accepted |= sent.get("created") or {}
                errors |= sent.get("notCreated") or {}
        refused = {name: errors.get(name, {"type": "serverFail"}) for name in imports if name not in accepted}
        results = {name: _refusal(error) for name, error in refused.items()}
        ours = (
            isinstance(results[name], Throttled) or refused[name]["type"] == "serverFail" for name in refused
        )
        if not accepted and all(ours):
            failure = MailboxFull if any(e["type"] == "overQuota" for e in refused.values()) else MailboxDown
            raise failure(f"the server takes no mail now: {next(iter(results.values()))}", 60.0)
        undelivered = self._undelivered([made["id"] for made in accepted.values()])
        return results | {name: undelivered.get(made["id"]) for name, made in accepted.items()}

    def _undelivered(self, ids: list[str]) -> dict[str, str]:
        """Stalwart answers `created` for a letter whose recipient it refused. Only this status tells."""
        try:
            get = ("EmailSubmission/get", {"ids": ids, "properties": ["deliveryStatus"]})
            submissions = self._client.call(get)[0]["list"] if ids else []
        except MethodFailed as error:
            if error.kind.startswith(("server", "rate")):
                raise
            return {}  # a server need not keep its submissions, or show them
        return {
            submission["id"]: refusal(status.get("smtpReply") or "the server did not deliver it")
            for submission in submissions
            for status in (submission.get("deliveryStatus") or {}).values()
            if status.get("delivered") == "no"
        }


def _get_listed(method: str, path: str) -> Call:
    return "Email/get", {"#ids": {"resultOf": "0", "name": method, "path": path}, "properties": PROPERTIES}


def _in_order(ids: list[str], got: Json) -> list[Json]:
    """Within one second of Received, only the server's order of ids tells which mail came first."""
    mails = {mail["id"]: mail for mail in got["list"]}
    return [mails[name] for name in ids if name in mails]


def _watched(folders: Json) -> list[str]:
    return [folder["id"] for folder in folders["list"] if folder["role"] in ("inbox", "junk")]


def _entry(mail: Json) -> Entry:
    # Cyrus lets a sender set receivedAt, so it serves only for mail that no server has stamped.
    received = headers.arrival(mail.get("header:Received:all") or [])
    if received is None:
        received = datetime.fromisoformat(mail["receivedAt"]).timestamp()
    # Cyrus leaves out a raw header that is not UTF-8, as when an old client writes a name in Latin-1.
    froms = mail.get("header:From:all") or [address["email"] or "" for address in mail.get("from") or []]
    claimed = headers.claimed(froms)
    return Entry(mail["id"], mail["blobId"], mail["size"], received, claimed)


def _identity(identities: list[Json], address: str) -> tuple[str, str]:
    """Its id, and the envelope's sender. Stalwart wants that to be the identity's address exactly."""
    ids: Json = {(identity.get("email") or "").lower(): identity["id"] for identity in reversed(identities)}
    for spelling in (address, untagged(address)):
        if spelling in ids:
            return ids[spelling], spelling
    return str(ids.get(f"*@{domain_of(address)}", identities[0]["id"])), untagged(address)


def _refusal(error: Json) -> str:
    """The description may hold the reply of the SMTP server behind."""
    text = refusal(f"{error['type']} {error.get('description') or ''}")
    return Throttled(text) if error["type"] in _OUR_FAULT else text

"""JMAP requests through jmapc, with each call and its answer as a plain dictionary.

jmapc's typed answers drop the raw headers that give a mail's arrival time, and raise on Cyrus's identities.
"""

import base64
import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

import jmapc
import requests
from jmapc.methods import CustomMethod, CustomResponse, Invocation
from jmapc.session import Session

from referee.errors import UserError
from referee.mail.atomic import atomic_tokens
from referee.mail.https import Http, HttpFailed, failures
from referee.mail.mailbox import MailboxDenied, MailboxDown
from referee.mail.secret import Secret
from referee.mail.settings import MailSettings

MOST_REDIRECTS = 5
_MAIL, _SUBMISSION = "urn:ietf:params:jmap:mail", "urn:ietf:params:jmap:submission"
_QUOTAS = ("urn:ietf:params:jmap:quota", "https://cyrusimap.org/ns/jmap/quota")  # RFC 9425, and Cyrus 3.6

Json = dict[str, Any]
Call = tuple[str, Json]


class MethodFailed(MailboxDown):
    def __init__(self, method: str, kind: str) -> None:
        super().__init__(f"the JMAP server answered {method} with {kind}")
        self.kind = kind


class _Http(Http):
    """Logs each request in with the secret in hand."""

    def __init__(self, settings: MailSettings) -> None:
        super().__init__(settings.url or "", settings.ca_file)
        self._user, login = settings.user, settings.atomic_login
        self._secret = atomic_tokens(settings, login) if login else Secret(settings.secret)
        self.headers["Authorization"] = "to be filled in"  # requests drops it on a redirect to another host

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        send = super().send
        if "Authorization" in request.headers:
            response = self._secret.use(lambda secret: send(self._logged_in(request, secret), **options))
        else:
            response = send(request, **options)
        response.json = functools.partial(response.json, object_hook=_untyped)  # type: ignore[method-assign]
        return response

    def _logged_in(self, request: requests.PreparedRequest, secret: str) -> requests.PreparedRequest:
        if not self._user and not secret.isascii():
            raise UserError("a mail token is plain ASCII. For a password, set the mailbox's `user` too")
        basic = self._user and base64.b64encode(f"{self._user}:{secret}".encode()).decode()
        request.headers["Authorization"] = f"Basic {basic}" if basic else f"Bearer {secret}"
        return request


def _untyped(value: Json) -> Json:
    """jmapc leaves an answer as a dictionary only if it does not know the method's name."""
    for answer in value.get("methodResponses", ()):
        answer[0] = answer[0].lower()
    return value


class JmapClient(jmapc.Client):
    def __init__(self, settings: MailSettings) -> None:
        url = urlsplit(settings.url or "")
        super().__init__(url.netloc)
        self._settings = settings
        self._url = (url if url.path.strip("/") else url._replace(path="/.well-known/jmap")).geturl()
        self._session_json: Json | None = None
        self._restored = False

    @functools.cached_property
    def requests_session(self) -> _Http:
        return _Http(self._settings)

    @functools.cached_property
    def jmap_session(self) -> Session:
        """jmapc knows only the well-known URL, and loses the credentials if that points to another host."""
        url = self._url
        with self._failures():
            for _ in range(MOST_REDIRECTS):
                response = self.requests_session.get(url, allow_redirects=False)
                if not response.is_redirect:
                    break
                url = urljoin(url, response.headers["Location"])
                response.close()
            given = response.json()
            given |= {name: urljoin(url, given[name]) for name in ("apiUrl", "uploadUrl", "downloadUrl")}
            self._session_json, self._restored = given | {"accounts": {}}, False
            return Session.from_dict(given)

    @property
    def account_id(self) -> str:
        if not (account := self.jmap_session.primary_accounts.mail):
            raise MailboxDenied("the JMAP credentials give no access to mail")
        return account

    def saved_session(self) -> Json | None:
        """For `restore_session` in a later process, whose idle poll is then one request."""
        return self._session_json if "jmap_session" in self.__dict__ else None

    def restore_session(self, saved: Json) -> None:
        if self._session_json is None:
            self.jmap_session = Session.from_dict(saved)
            self._session_json, self._restored = saved, True

    def capabilities_for(self, method: str) -> list[str]:
        """What a method needs besides mail. Empty for Quota/get if the server tells no quota."""
        if method.startswith("Quota"):
            return [urn for urn in _QUOTAS if urn in self.jmap_session.capabilities.urns][:1]
        return [_SUBMISSION] if method.startswith(("Identity", "EmailSubmission")) else []

    def call(self, *calls: Call) -> list[Json]:
        """Each call's answer, in as few requests as the server allows. A call's id is its position in one."""
        most = max(self.jmap_session.capabilities.core.max_calls_in_request, 2)
        return [answer for at in range(0, len(calls), most) for answer in self._call(calls[at : at + most])]

    def _call(self, calls: tuple[Call, ...]) -> list[Json]:
        invocations = []
        for position, (name, arguments) in enumerate(calls):
            method: Any = CustomMethod(data={"accountId": self.account_id, **arguments})
            method.jmap_method = name
            method.using = {_MAIL, *self.capabilities_for(name)}
            invocations.append(Invocation(str(position), method))
        with self._failures():
            # A call's own answer comes before that of any call which it implies.
            first: Json = {answer.id: answer.response for answer in reversed(self.request(invocations))}
            answers = [first[invocation.id] for invocation in invocations]
            for (name, _), answer in zip(calls, answers, strict=True):
                if not isinstance(answer, CustomResponse):
                    raise MethodFailed(name, answer.type)
            return [answer.data for answer in answers]

    def upload(self, raw: bytes) -> str | None:
        """The blob's id, or None if the server takes nothing so large. jmapc uploads only files."""
        if len(raw) > self.jmap_session.capabilities.core.max_size_upload:
            return None
        url = _fill(self.jmap_session.upload_url, accountId=self.account_id)
        with self._failures(unless=413):
            headers = {"Content-Type": "message/rfc822"}
            return str(self.requests_session.post(url, raw, headers=headers).json()["blobId"])
        return None

    def fetch(self, blob: str, limit: int) -> bytes | None:
        """At most `limit` bytes, or None if the blob is gone. jmapc downloads without a limit, to a file."""
        if self._restored:  # a download URL that has moved would make the mail look deleted
            self._forget_session()
        names = {"blobId": blob, "name": "mail.eml", "type": "application/octet-stream"}
        url = _fill(self.jmap_session.download_url, accountId=self.account_id, **names)
        with self._failures(unless=404):
            request = self._download.copy()
            request.url = url
            with self.requests_session.send(request) as response:
                raw = bytearray()
                for chunk in response.iter_content(min(limit + 1, 65536)):
                    raw += chunk
                    if len(raw) > limit:
                        break
                return bytes(raw[:limit])
        return None

    def close(self) -> None:
        if session := self.__dict__.pop("requests_session", None):
            session.close()

    @functools.cached_property
    def _download(self) -> requests.PreparedRequest:
        """Prepared once: preparing each anew takes about as long as proving the mail's sender."""
        request = requests.Request("GET", self._url, headers={"Accept-Encoding": "identity"})
        return self.requests_session.prepare_request(request)

    def _forget_session(self) -> None:
        self.__dict__.pop("jmap_session", None)

    @contextmanager
    def _failures(self, unless: int | None = None) -> Iterator[None]:
        """Any failure may come of a stale session. The HTTP status `unless` only ends the block."""
        try:
            with failures(self._host, "did not answer in JMAP. Check the mailbox's `url`"):
                yield
        except MailboxDown as error:
            if isinstance(error, HttpFailed) and error.status == unless:
                return
            if error.retry_after is None and getattr(error, "kind", "accountNotFound") == "accountNotFound":
                self._forget_session()
            raise


def _fill(template: str, **values: str) -> str:
    for name, value in values.items():
        template = template.replace(f"{{{name}}}", quote(value, safe=""))
    return template

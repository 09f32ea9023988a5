"""A stand-in for Atomic Mail before Cyrus: its login as docs/rest-auth.md of its repository has it."""

import base64
import hashlib
import http.client
import json
import re
import secrets
import time
from collections import Counter
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.mail.providers import _serving

SALT = "0b980734412c292d6549110276b604ab1dea4883bd460d77d1b984adf8bca083"


def _part(value):
    return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")


class AtomicMail:
    def __init__(self, cyrus):
        self.cyrus, self.url, self.difficulty = cyrus, None, 2
        self.lives = {"challenge": 180, "session": 3600, "capability": 120}
        self.token_uses = None  # after so many requests a token has expired
        self.issued, self.refused, self.lacks = Counter(), 0, set()
        self._keys, self._tokens, self._uses = {}, {}, Counter()

    def account(self, address):
        """Settings whose only secret is an API key."""
        behind, key = self.cyrus.account(address), secrets.token_hex(16)
        self._keys[key] = behind
        (file := self.cyrus.folder / f"{address}.api-key").touch(0o600)
        file.write_text(key)
        return behind.model_copy(update={"url": self.url, "login_url": self.url, "secret_file": file})

    def expire(self, *kinds):
        self._tokens = {token: held for token, held in self._tokens.items() if held[0] not in kinds}

    def holder(self, kind, authorization):
        """What the token stands for, if it is live and of that kind."""
        its_kind, ends, holder = self._tokens.get(authorization.removeprefix("Bearer "), (None, 0, None))
        self._uses[authorization] += 1
        if kind == "capability" and self.token_uses and self._uses[authorization] > self.token_uses:
            return None
        return holder if its_kind == kind and time.time() < ends else None

    def log_in(self, step, authorization, body):
        """The next token, or None."""
        if step == "challenge":
            return self._issue(step, (jti := secrets.token_hex(8)), jti=jti, difficulty=self.difficulty)
        if step == "capability":
            account = self.holder("session", authorization)
            return account and self._issue(step, account, inboxId=account.address)
        jti, given = self.holder("challenge", authorization), json.loads(body)
        self._tokens.pop(authorization.removeprefix("Bearer "), None)
        text = f"{jti}:".encode() + given["nonce"].encode()
        work = hashlib.scrypt(text, salt=SALT.encode(), n=16384, r=8, p=1, dklen=64)
        proved = given["powHex"] == work.hex() and f"{work[0]:08b}".startswith("0" * self.difficulty)
        account = self._keys.get(given.get("apiKey"))
        return jti and proved and account and self._issue(step, account)

    def _issue(self, kind, holder, **claims):
        ends = time.time() + self.lives[kind]
        token = f"{_part({'alg': 'HS256'})}.{_part(claims | {'exp': int(ends)})}.{secrets.token_hex(16)}"
        self._tokens[token] = kind, ends, holder
        self.issued[kind] += 1
        return token


@contextmanager
def atomic_mail_before(cyrus):
    atomic = AtomicMail(cyrus)

    class Handler(BaseHTTPRequestHandler):
        def serve(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            authorization = self.headers.get("Authorization", "")
            if self.path.startswith("/api/v1/") and self.command == "POST":
                if token := atomic.log_in(self.path.removeprefix("/api/v1/"), authorization, body):
                    return self.answer(200, {"Authorization": f"Bearer {token}"}, b'{"_next": []}')
            elif account := atomic.holder("capability", authorization):
                return self.pass_on(account, body)
            atomic.refused += 1
            return self.answer(401, {}, b'{"error": {"message": "Invalid or expired token"}}')

        def pass_on(self, account, body):
            for name in atomic.lacks if self.path == "/jmap/" else ():
                body = body.replace(json.dumps(name).encode(), b'"Nothing/known"')
            headers = dict(self.headers) | {"Authorization": f"Bearer {account.secret()}"}
            headers |= {"Content-Length": str(len(body)), "Accept-Encoding": "identity"}
            with closing(http.client.HTTPConnection("127.0.0.1", cyrus.ports["http"])) as server:
                server.request(self.command, self.path, body, headers)
                reply = server.getresponse()
                kept = {name: reply.getheader(name) for name in ("Date", "Location") if reply.getheader(name)}
                content = re.sub(rb'(?<=Url":) ?"/', f'"{atomic.url}/'.encode(), reply.read())
            self.answer(reply.status, kept, content)

        def answer(self, status, headers, content):
            self.send_response_only(status)
            for name, value in (headers | {"Content-Length": len(content)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = serve

    with _serving(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as port:
        atomic.url = f"http://127.0.0.1:{port}"
        yield atomic

"""Logging in to Atomic Mail: an API key and a proof of work buy a session, which buys JMAP tokens."""

import base64
import hashlib
import itertools
import json
import time
from collections.abc import Callable
from urllib.parse import urlsplit

from referee.durations import MINUTE
from referee.mail.https import Http, failures
from referee.mail.mailbox import MailboxDown
from referee.mail.secret import Secret
from referee.mail.settings import MailSettings

# The service's own constant. It is used as text, and not as the bytes that it spells.
SALT = b"0b980734412c292d6549110276b604ab1dea4883bd460d77d1b984adf8bca083"
# Its docs give a token two minutes and a session an hour, and do not say which status refuses an old one.
TOKEN_SECONDS, SESSION_SECONDS = 100, 58 * MINUTE
LONGEST_WORK = 5 * MINUTE


def atomic_tokens(settings: MailSettings, url: str, clock: Callable[[], float] = time.time) -> Secret:
    def ask(step: str, bearer: str | None = None, body: dict[str, str] | None = None) -> str:
        """Each step's token comes in the answer's own Authorization header."""
        headers = {"Authorization": f"Bearer {bearer}"} if bearer else {}
        with Http(url, settings.ca_file) as http:
            target = f"{url.rstrip('/')}/api/v1/{step}"
            with http.post(target, json=body, headers=headers, allow_redirects=False) as answer:
                return answer.headers["Authorization"].split()[1]

    def open_session() -> str:
        key, challenge = settings.secret(), ask("challenge")
        claims = json.loads(base64.urlsafe_b64decode(challenge.split(".")[1] + "=="))
        nonce, digest = prove_work(claims["jti"], int(claims["difficulty"]))
        return ask("session", challenge, {"powHex": digest.hex(), "nonce": str(nonce), "apiKey": key})

    def new_token() -> str:
        with failures(urlsplit(url).netloc, "did not answer as Atomic Mail's login does"):
            return session.use(lambda held: ask("capability", held))

    session = Secret(open_session, SESSION_SECONDS, clock)
    return Secret(new_token, TOKEN_SECONDS, clock)


def prove_work(challenge: str, difficulty: int) -> tuple[int, bytes]:
    """The first nonce whose hash begins with so many zero bits, and that hash."""
    gives_up = time.monotonic() + LONGEST_WORK
    for nonce in itertools.takewhile(lambda _: time.monotonic() < gives_up, itertools.count()):
        digest = hashlib.scrypt(f"{challenge}:{nonce}".encode(), salt=SALT, n=2**14, r=8, p=1, dklen=64)
        if int.from_bytes(digest).bit_length() <= 8 * len(digest) - difficulty:
            return nonce, digest
    raise MailboxDown(f"Atomic Mail's proof of work, of {difficulty} bits, takes this machine too long")

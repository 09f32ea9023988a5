"""Answering the pages that visitors leave open. However many ask, a page is made once in a short while."""

import threading
from collections.abc import Callable
from hashlib import blake2s

from werkzeug import Request, Response

FRESH_SECONDS = 2


class Updates:
    """An update holds nothing of its visitor and no time that is counted from now, so it seldom changes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._period = -1.0
        self._pages: dict[str, tuple[bytes, str]] = {}

    def answer(self, request: Request, now: float, make: Callable[[], Response]) -> Response:
        with self._lock:
            if now // FRESH_SECONDS != self._period:
                self._period, self._pages = now // FRESH_SECONDS, {}
            if request.base_url not in self._pages:
                made = make()
                if made.mimetype != "text/html":
                    return made
                self._pages[request.base_url] = made.data, blake2s(made.data).hexdigest()
            page, tag = self._pages[request.base_url]
        # Weakly, since a proxy that compresses the page weakens its tag.
        unchanged = request.if_none_match.contains_weak(tag)
        response = Response(b"" if unchanged else page, 304 if unchanged else 200, mimetype="text/html")
        response.set_etag(tag)
        response.headers["Site-Time"] = str(int(now))  # the script counts down by our clock
        return response

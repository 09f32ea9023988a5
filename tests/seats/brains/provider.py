"""A local server that answers as OpenAI-compatible providers do."""

import json
import re
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from referee.games.rules import Form
from seats.simulation.estimate import chatter

_FORM = r"\[(\w+)( \?)?\] \.\.\. \S+( \(required\))?(?: one of: (.*))?"
DRIP = "drip"  # keep-alive spaces for ever, as a router sends while its model hangs


def completion(text, finish="stop", model="small-2026", tokens=30):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return 200, {"model": model, "choices": [choice], "usage": {"total_tokens": tokens}}


def text_of(request):
    content = request["messages"][-1]["content"]
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


def forms_of(request):
    """The forms that a prompt ends with, as a model would read them."""
    asked = text_of(request).rpartition("\nReply with these blocks:\n")[2].partition("\n\n")[0]
    forms = {}
    for name, addressed, required, targets in re.findall(_FORM, asked):
        kind = "addressed" if addressed else "seat" if targets else "text"
        forms[name] = Form(name, tuple(targets.split()), bool(required), kind)
    return forms | {name: Form(name) for name in ("NOTES", "THOUGHT") if name in asked}


def legal_reply(request, said=5, noted=0, seed=None):
    """With no seed, one prompt always gets the same reply."""
    return chatter(forms_of(request), seed or text_of(request), said, noted)


def refusal(status, message, code=None, **headers):
    return status, {"error": {"message": message, "type": code, "param": None, "code": code}}, headers


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        keys = {name: self.headers[name] for name in ("authorization", "x-api-key")}
        self.server.requests.append({**request, **keys, "path": self.path})
        answer = self.server.answer(request)
        with suppress(OSError):
            self._drip() if answer == DRIP else self._send(*answer)

    def _send(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {
            "content_type": "application/json",
            "content_length": len(data),
            **(headers or {}),
        }.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def _drip(self):
        self.send_response(200)
        self.end_headers()
        while not self.server.closing.wait(0.02):
            self.wfile.write(b" ")

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def provider(answer):
    """`answer` takes a request, and gives a status, a body and perhaps headers."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.requests, server.closing = answer, [], Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()

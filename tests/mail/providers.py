"""Stand-ins for providers that no package here holds: proxies that make Cyrus behave as they do."""

import http.client
import json
import socket
import socketserver
import threading
from collections import Counter
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def _serving(server):
    with server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


class Stalwart:
    """Submission as in Stalwart's `crates/jmap/src/submission`: a refused recipient still gets `created`."""

    def __init__(self, identity, allowance=25):
        self.identity, self.allowance = identity, allowance
        self.queued, self._statuses, self.url = Counter(), {}, None

    def answer(self, name, arguments):
        """None for a call that Cyrus is to answer."""
        if name == "Identity/get":
            return {"list": [{"id": self.identity, "email": self.identity}]}
        if name == "EmailSubmission/get":
            return {"list": [{"id": id, "deliveryStatus": self._statuses[id]} for id in arguments["ids"]]}
        if name != "EmailSubmission/set":
            return None
        ((creation, submission),) = arguments["create"].items()
        if submission["envelope"]["mailFrom"]["email"] != self.identity:
            return {"notCreated": {creation: {"type": "forbiddenFrom"}}}
        to = submission["envelope"]["rcptTo"][0]["email"]
        if to.startswith("nobody@"):
            return self._created(creation, to, "no", "550 5.1.2 Mailbox does not exist.")
        if self.queued[to] >= self.allowance:
            return self._created(creation, to, "no", "452 4.4.5 Rate limit exceeded, try again later.")
        self.queued[to] += 1
        return self._created(creation, to, "queued", "250 2.1.5 Queued") | {"pass on": True}

    def _created(self, creation, to, delivered, reply):
        id = f"s{len(self._statuses)}"
        self._statuses[id] = {to: {"delivered": delivered, "smtpReply": reply, "displayed": "unknown"}}
        return {"created": {creation: {"id": id, "undoStatus": "final" if delivered == "no" else "pending"}}}


@contextmanager
def stalwart_before(cyrus, identity, allowance=25):
    stalwart = Stalwart(identity, allowance)

    class Handler(BaseHTTPRequestHandler):
        def relay(self):
            body, own = self.rfile.read(int(self.headers.get("Content-Length", 0))), {}
            if self.path == "/jmap/" and body:
                request, calls = json.loads(body), []
                for name, arguments, id in request["methodCalls"]:
                    if (answer := stalwart.answer(name, arguments)) is not None:
                        own[id] = [name, answer | {"accountId": arguments["accountId"]}, id]
                    passed = answer is None or answer.get("pass on")
                    calls.append([name, arguments, id] if passed else ["Core/echo", {}, id])
                body = json.dumps(request | {"methodCalls": calls}).encode()
            headers = dict(self.headers) | {"Content-Length": str(len(body)), "Accept-Encoding": "identity"}
            with closing(http.client.HTTPConnection("127.0.0.1", cyrus.ports["http"])) as server:
                server.request(self.command, self.path, body, headers)
                reply = server.getresponse()
                content = reply.read()
            if own:
                given = json.loads(content)
                given["methodResponses"] = [own.get(one[2], one) for one in given["methodResponses"]]
                content = json.dumps(given).encode()
            self.send_response_only(reply.status)
            for name in ("Date", "Location"):
                if reply.getheader(name):
                    self.send_header(name, reply.getheader(name))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = relay

    with _serving(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as port:
        stalwart.url = f"http://127.0.0.1:{port}"
        yield stalwart


@contextmanager
def imap_refusing(cyrus, commands, words):
    """Gives the URL of an IMAP server that answers these commands with NO and `words(the line)`."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", cyrus.ports["imap"])) as server, suppress(OSError):
                threading.Thread(target=self.pass_answers, args=(server,), daemon=True).start()
                for line in self.rfile:
                    tag, command = [*line.split(), b"", b""][:2]
                    if command in commands:
                        self.wfile.write(b"%s NO %s\r\n" % (tag, words(line.strip())))
                    else:
                        server.sendall(line)
                server.shutdown(socket.SHUT_RDWR)

        def pass_answers(self, server):
            with suppress(OSError, ValueError):
                while data := server.recv(65536):
                    self.wfile.write(data)

    with _serving(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)) as port:
        yield f"imap://127.0.0.1:{port}"

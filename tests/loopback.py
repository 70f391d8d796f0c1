"""A web server on this machine that stands in for UCI and OpenML."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    """Answers a path with its replies in turn, the last for ever; with 502 if it has none."""

    def do_GET(self):
        self.server.requests.append(self.path)
        replies = self.server.replies.get(self.path, [bad_gateway])
        with contextlib.suppress(ConnectionError):
            (replies.pop(0) if len(replies) > 1 else replies[0])(self)

    def log_message(self, *arguments):
        pass


def whole(content, stated_length=None):
    def reply(handler):
        handler.send_response(200)
        handler.send_header("Content-Length", stated_length or len(content))
        handler.end_headers()
        handler.wfile.write(content)

    return reply


def bad_gateway(handler):
    handler.send_error(502)


def hang(handler):
    handler.server.closing.wait()


def drip(handler):
    whole(b"", stated_length=10**6)(handler)
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


@contextlib.contextmanager
def mirror(monkeypatch, tls=None):
    """Send every download to a server with no `replies` yet. `tls` is its SSL context, if any."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.requests, server.closing = {}, [], threading.Event()
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        monkeypatch.setenv("FUZZYRULES_MIRROR", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("FUZZYRULES_OFFLINE")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def publish_at_uci(server, number, text, variables, **about):
    """Serve a set as UCI's API does. Gives the path of its rows."""
    path = f"/static/public/{number}/data.csv"
    about |= {"name": "A set", "additional_info": None, "intro_paper": None, "variables": variables}
    # Nothing listens on this port, so only a request that goes to the mirror is answered.
    answer = {"status": 200, "data": about | {"data_url": f"https://127.0.0.1:1{path}"}}
    server.replies[f"/api/dataset?id={number}"] = [whole(json.dumps(answer).encode())]
    server.replies[path] = [whole(text.encode())]
    return path

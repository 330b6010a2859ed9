"""A threaded HTTP server on a free loopback port, inside the calling process."""

import contextlib
import socket
import socketserver
import sys
import threading
from http.server import BaseHTTPRequestHandler


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def read_body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def answer(self, status, content=b"", headers=()):
        self.send_response_only(status)
        for name, value in {"Date": self.date_time_string(), **dict(headers), "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


class LoopbackServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 256

    def __init__(self, handler, tls_context=None):
        super().__init__(("127.0.0.1", 0), handler)
        if tls_context:
            self.socket = tls_context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.origin = f"{'https' if tls_context else 'http'}://127.0.0.1:{self.server_address[1]}"
        self.closing = threading.Event()
        self.errors = []
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def _serve(self):
        while not self.closing.is_set():
            self.handle_request()

    def handle_error(self, request, client_address):
        """A client may hang up or distrust the certificate. Anything else is kept for `close` to raise."""
        error = sys.exc_info()[1]
        if not isinstance(error, OSError):
            self.errors.append(error)

    def close(self):
        self.closing.set()
        with contextlib.suppress(OSError):
            socket.create_connection(self.server_address).close()  # wakes the thread that accepts
        self._thread.join()
        self.server_close()
        if self.errors:
            raise self.errors[0]

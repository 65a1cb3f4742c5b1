"""A proxy to OpenSearch that passes for Elasticsearch, and lets a test spoil chosen exchanges."""

import http.client
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass
class Exchange:
    method: str
    path: str
    headers: dict
    body: bytes


class Proxy(ThreadingHTTPServer):
    def __init__(self, upstream, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.upstream = urlsplit(upstream).netloc
        self.seen = []
        self.answer = self.forward
        """From an exchange to a status and a reply. Tests put their own in its place."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients that time out hang up, which is no fault."""

    def forward(self, exchange):
        lines = "ndjson" in exchange.headers.get("content-type", "")
        headers = {"content-type": "application/x-ndjson" if lines else "application/json"}
        connection = http.client.HTTPConnection(self.upstream, timeout=60)
        try:
            connection.request(exchange.method, exchange.path, exchange.body, headers)
            response = connection.getresponse()
            return response.status, json.load(response)
        finally:
            connection.close()


class Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.seen.append(exchange := Exchange(self.command, self.path, headers, body))
        status, reply = self.server.answer(exchange)
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("x-elastic-product", "Elasticsearch")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_PUT = do_POST = do_DELETE = relay

    def log_message(self, *_):
        pass

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from loadtests.processes import ServiceProcess
from veridic.settings import load_settings
from veridic_core.text.sentences import page_from_text
from veridic_retrieval.corpus import CorpusStream
from veridic_retrieval.indexing import write_index


@contextmanager
def _serving(answer):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answer(
                self.path, self.rfile.read(int(self.headers["Content-Length"] or 0))
            )
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def serving():
    """`with serving(answer) as url`, where `answer(path, body)` gives a status, headers and a body."""
    return _serving


@pytest.fixture(scope="session")
def newsroom(tmp_path_factory):
    """A gateway with a key, one other origin that may call it, and a corpus that tries to be markup."""
    folder = tmp_path_factory.mktemp("newsroom")
    pages = [
        page_from_text(
            "bridge", "Harbour Bridge", "The Harbour Bridge opened in 1998.", "https://news.example/a?b=1&c=2"
        ),
        page_from_text("tower", "Zorvan Tower", "Zorvan Tower is 90 metres tall.", "javascript:alert(1)"),
        page_from_text(
            "gate", "<img src=x onerror=alert(1)> [bold]Zorvan Gate\x1b[2J", "Zorvan Gate is shut."
        ),
    ]
    corpus = CorpusStream(name="<b>Archive</b>", entries=pages, as_of="2026-05")
    write_index(load_settings(index=str(folder / "index")), corpus)
    with _serving(lambda *_: (200, {"Content-Type": "text/html"}, b"<title>Another site</title>")) as site:
        variables = {
            "VERIDIC_INDEX": str(folder / "index"),
            "VERIDIC_API_KEY": "open-sesame",
            "VERIDIC_CORS_ORIGINS": site,
        }
        with ServiceProcess("gateway", folder, variables) as gateway:
            gateway.wait_until_ready()
            yield SimpleNamespace(url=gateway.url, key="open-sesame", site=site)

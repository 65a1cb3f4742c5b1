import io
import zipfile

import pytest

from veridic_core.errors import UnavailableError
from veridic_retrieval.download import download_zip


def dump(text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", text * 500)
    return buffer.getvalue()


class Host:
    """Serves ranges, and breaks off after `at_most` bytes of each reply."""

    def __init__(self, at_most=None, ranges=True):
        self.body, self.tag, self.at_most, self.ranges = dump("Old."), '"1"', at_most, ranges
        self.down_after, self.starts = None, []

    def __call__(self, request):
        if len(self.starts) == self.down_after:
            return 503, {}, b""
        resumes = self.ranges and "Range" in request.headers and request.headers["If-Range"] == self.tag
        start = int(request.headers["Range"][6:-1]) if resumes else 0
        self.starts.append(start)
        size = len(self.body)
        headers = {"ETag": self.tag, "Content-Length": size - start}
        if resumes:
            headers["Content-Range"] = f"bytes {start}-{size - 1}/{size}"
        return 206 if resumes else 200, headers, self.body[start:][: self.at_most]


def fetch(url, folder, progress=lambda *_: None):
    return download_zip(url, folder, progress, pause=0).read_bytes()


def test_a_broken_connection_resumes_and_a_whole_file_is_not_fetched_again(serve, tmp_path):
    url, seen = serve(host := Host(at_most=400)), []
    assert fetch(url, tmp_path, lambda *done: seen.append(done)) == fetch(url, tmp_path) == host.body
    assert host.starts == list(range(0, len(host.body), 400))
    assert seen[-1] == (len(host.body), len(host.body))


@pytest.mark.parametrize(
    ("change", "start"), [({}, 400), ({"ranges": False}, 0), ({"body": dump("New."), "tag": '"2"'}, 0)]
)
def test_a_later_run_resumes_only_the_same_file(serve, tmp_path, change, start):
    url = serve(host := Host(at_most=400))
    host.down_after = 1
    with pytest.raises(UnavailableError, match=r"HTTP 503\. Run the command again"):
        fetch(url, tmp_path)
    vars(host).update(at_most=None, down_after=None, **change)
    assert fetch(url, tmp_path) == host.body
    assert host.starts == [0, start]


@pytest.mark.parametrize(("status", "cause"), [(404, "HTTP 404"), (200, "whole zip")])
def test_something_else_is_never_kept_as_the_dump(serve, tmp_path, status, cause):
    with pytest.raises(UnavailableError, match=cause):
        fetch(serve(lambda _: (status, {}, b"<html>Sign in</html>")), tmp_path)
    assert not list(tmp_path.rglob("*.zip"))

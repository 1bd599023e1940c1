import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from jgo.maven._core import DEFAULT_REMOTE_REPOS

from regugraph.server import jars
from regugraph_messages import RegugraphError

CONTENT = b"the bytes of a jar" * 1000
LOCK = f"org.example:part:1.0:linux {hashlib.sha256(CONTENT).hexdigest()}\n"


@pytest.fixture
def answers(tmp_path, monkeypatch):
    """The bodies that a Maven repository on loopback will send for the jar, in turn."""
    bodies = []

    class Repository(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path != "/org/example/part/1.0/part-1.0-linux.jar" or not bodies:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            return self.wfile.write(bodies.pop(0))

    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as repository:
        threading.Thread(target=repository.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{repository.server_port}"
        monkeypatch.setitem(DEFAULT_REMOTE_REPOS, "central", address)
        monkeypatch.setattr(jars, "user_cache_path", lambda *_, **__: tmp_path)
        yield bodies
        repository.shutdown()


def stored_jars(folder):
    return [path.read_bytes() for path in folder.rglob("*.jar")]


def test_a_cut_off_download_is_tried_again(answers):
    answers += [CONTENT[:100], CONTENT]
    assert stored_jars(jars.installed(LOCK)) == [CONTENT]


def test_a_jar_is_fetched_once_and_again_only_if_damaged(answers):
    answers += [CONTENT, CONTENT]
    [jar] = jars.installed(LOCK).glob("*.jar")
    jars.installed(LOCK)
    assert answers == [CONTENT]
    jar.write_bytes(CONTENT[:100])
    assert stored_jars(jars.installed(LOCK)) == [CONTENT]


def test_a_jar_with_another_checksum_is_never_kept(answers, tmp_path):
    answers += [CONTENT.upper()] * jars.ATTEMPTS
    with pytest.raises(RegugraphError, match=r"part-1\.0-linux\.jar.*wrong checksum.*NEO4J_URI"):
        jars.installed(LOCK)
    assert stored_jars(tmp_path) == []

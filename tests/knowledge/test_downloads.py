"""Downloads, from a server on loopback that stands in as the mirror."""

import gzip
import hashlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

import regugraph
from regugraph_loaders import fetching
from regugraph_loaders.downloads import locate
from regugraph_messages import RegugraphError

NETWORK = b"source,target,weight\nTP53,MDM2,1\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """Answers with the next (status, body, stated length), and then with the last again."""
        self.server.paths.append(self.path)
        replies = self.server.replies
        status, body, length = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response(status)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def whole(body, status=200):
    return status, body, len(body)


@pytest.fixture(autouse=True)
def mirror(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.replies = [], [whole(NETWORK)]
        monkeypatch.setenv("REGUGRAPH_MIRROR", f"http://me:secret@127.0.0.1:{server.server_port}/m")
        monkeypatch.setenv("REGUGRAPH_DOWNLOADS", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_download_is_loaded_with_its_origin_and_fetched_once(graph, mirror, said):
    assert regugraph.load_network("CollecTRI")["tf"].item()
    assert not regugraph.load_network("collectri")["changed"].item()
    assert mirror.paths == ["/m/zenodo.org/records/8192729/files/CollecTRI_regulons.csv"]
    [network] = regugraph.query("MATCH (n:Network) RETURN n.name, n.sha256").to_numpy().tolist()
    assert network == ["collectri", hashlib.sha256(NETWORK).hexdigest()]
    assert "Terms of CollecTRI_regulons.csv" in said()
    assert "secret" not in said()


@pytest.mark.parametrize(
    ("name", "kind", "path"),
    [
        ("gse4183", "study", "series/GSE4nnn/GSE4183/matrix/GSE4183_series_matrix.txt.gz"),
        ("GSE7-GPL96", "study", "series/GSEnnn/GSE7/matrix/GSE7-GPL96_series_matrix.txt.gz"),
        ("GPL570", "probes", "platforms/GPLnnn/GPL570/annot/GPL570.annot.gz"),
        ("GPL10558", "probes", "platforms/GPL10nnn/GPL10558/annot/GPL10558.annot.gz"),
    ],
)
def test_geo_addresses(mirror, name, kind, path):
    locate(name, kind)
    assert mirror.paths == [f"/m/ftp.ncbi.nlm.nih.gov/geo/{path}"]


def test_a_file_of_that_name_wins(mirror, monkeypatch, write):
    monkeypatch.chdir(write("trrust", "mine").parent)
    assert locate("trrust", "network").read_text() == "mine"
    with pytest.raises(RegugraphError, match="can be downloaded: collectri, trrust"):
        locate("dorothea", "network")
    assert mirror.paths == []


def test_a_cut_off_reply_is_tried_again_and_a_damaged_cache_replaced(mirror):
    mirror.replies.insert(0, (200, NETWORK[:9], len(NETWORK)))
    path = locate("trrust", "network")
    assert path.read_bytes() == NETWORK
    path.write_bytes(NETWORK[:9])
    assert locate("trrust", "network").read_bytes() == NETWORK


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (whole(b"", 404), "may have moved"),
        (whole(b"busy", 503), "answered 503"),
        ((200, NETWORK[:9], len(NETWORK)), "cut off"),
        ((200, gzip.compress(NETWORK)[:-12], None), "damaged or cut off"),
        (whole(b"<!DOCTYPE html><p>Sign in"), "a web page"),
        (whole(b""), "sent nothing"),
    ],
)
def test_a_failure_says_why_and_caches_nothing(mirror, tmp_path, reply, cause):
    mirror.replies[:] = [reply]
    with pytest.raises(RegugraphError, match=cause) as failure:
        locate("trrust", "network")
    assert "secret" not in str(failure.value)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_server_that_is_gone(mirror):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(RegugraphError, match="could not be reached"):
        locate("hgnc", "genes")


def test_a_reply_past_the_limit(monkeypatch):
    monkeypatch.setattr(fetching, "MAX_DOWNLOAD_BYTES", 10)
    with pytest.raises(RegugraphError, match="past the limit"):
        locate("hgnc", "genes")


def test_a_series_on_several_platforms_lists_them(mirror):
    index = b"GSE3307-GPL96_series_matrix.txt.gz GSE3307-GPL97_series_matrix.txt.gz"
    mirror.replies[:] = [whole(b"", 404), whole(index)]
    with pytest.raises(RegugraphError, match="one of GSE3307-GPL96, GSE3307-GPL97"):
        locate("GSE3307", "study")


def test_a_mirror_that_is_no_address(monkeypatch):
    monkeypatch.setenv("REGUGRAPH_MIRROR", "/srv/mirror")
    with pytest.raises(RegugraphError, match="REGUGRAPH_MIRROR must be an address"):
        locate("hgnc", "genes")

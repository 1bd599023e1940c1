"""One file over HTTP, which ends up whole or not at all."""

import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import requests

from regugraph_loaders.tables import open_bytes
from regugraph_messages import RegugraphError, listing, progress

MAX_DOWNLOAD_BYTES = 4 << 30
TIMEOUT_SECONDS = 60
ATTEMPTS = 3
_BY_HAND = "Try again, or download it yourself and give the file in place of its name."


class _PassingError(Exception):
    """A failure that another attempt may not meet."""


def fetch(address: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder) / path.name
        for _ in range(ATTEMPTS):
            try:
                _download(address, partial)
                _check(partial)
            except _PassingError as error:
                cause = str(error)
            else:
                partial.replace(path)
                return
    raise RegugraphError(f"{_shown(address)} could not be downloaded: {cause}. {_BY_HAND}")


def _download(address: str, path: Path) -> None:
    # Asked for as it is, so that its length tells a whole reply from a part.
    headers = {"Accept-Encoding": "identity"}
    try:
        with requests.get(address, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as reply:
            if reply.status_code == requests.codes.not_found:
                raise RegugraphError(f"There is no {_shown(address)}. {_advice(address)}")
            if reply.status_code != requests.codes.ok:
                raise _PassingError(f"the server answered {reply.status_code} {reply.reason}")
            _save(reply, path)
    except requests.exceptions.ChunkedEncodingError:
        raise _PassingError("the reply was cut off") from None
    except requests.exceptions.SSLError:
        raise _PassingError("the server's certificate is not trusted here") from None
    except requests.Timeout:
        raise RegugraphError(f"{_shown(address)} did not answer in time. {_BY_HAND}") from None
    except requests.RequestException:
        raise _PassingError("the server could not be reached") from None


def _save(reply: requests.Response, path: Path) -> None:
    length = reply.headers.get("Content-Length", "")
    total, done, task = int(length) if length.isdecimal() else 0, 0, f"Downloading {path.name}"
    with path.open("wb") as file:
        for chunk in reply.iter_content(1 << 18):
            done += file.write(chunk)
            if max(done, total) > MAX_DOWNLOAD_BYTES:
                raise RegugraphError(
                    f"{path.name} is past the limit of {MAX_DOWNLOAD_BYTES >> 30} GiB on downloads."
                )
            progress(task, done, max(total, done + 1))
    progress(task, done, done)


def _check(path: Path) -> None:
    """A packed file shows by itself whether it is whole, and a proxy's page by how it starts."""
    try:
        with open_bytes(path) as content:
            start = content.read(256).lstrip().lower()
            while content.read(1 << 24):
                pass
    except RegugraphError:
        raise _PassingError("the file arrived damaged or cut off") from None
    if not start or start.startswith((b"<!doctype", b"<html", b"<?xml")):
        raise _PassingError(f"the server sent {'a web page' if start else 'nothing'} in its place")


def _advice(address: str) -> str:
    folder, _, name = address.rpartition("/")
    if name.endswith(".annot.gz"):
        return "GEO annotates only some platforms: pass this one's own table with --probes FILE."
    if not name.endswith("_series_matrix.txt.gz"):
        return "It may have moved: download it yourself and give the file in place of its name."
    with suppress(requests.RequestException):
        index = requests.get(f"{folder}/", timeout=TIMEOUT_SECONDS).text
        if parts := sorted(set(re.findall(r"(GSE\d+-GPL\d+)_series_matrix", index))):
            return f"The series has several platforms; name one of {listing(parts)}."
    return "Check the accession. For a series on several platforms, name one, as in GSE3307-GPL96."


def _shown(address: str) -> str:
    """The address without any user name and password that a mirror's has."""
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()

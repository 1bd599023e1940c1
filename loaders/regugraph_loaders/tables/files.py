"""A file, compressed or not, as a stream of bytes or of lines."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

import chardet

from regugraph_messages import RegugraphError, listing

File = str | os.PathLike[str]

MAX_UNPACKED_BYTES = 16 << 30
MAX_PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 64 << 20
MAX_LINE_CHARACTERS = 16 << 20

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_HEAD_BYTES = 32 << 20
_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ\0": lzma}
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)


def stem(path: File) -> str:
    """The name of a file without its folder, compression and format: `a/b.tsv.gz` is `b`."""
    name = Path(Path(path).name)
    return (name.with_suffix("") if name.suffix in {".gz", ".bz2", ".xz", ".zip"} else name).stem


def checksum(path: File) -> str:
    """SHA-256 of the file as it is on disk."""
    with _opened(Path(path)) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def open_bytes(path: File, buffer_size: int = 1 << 16) -> Iterator[io.BufferedReader]:
    """The file's content, unpacked if it is gzip, bzip2, xz or a zip archive of one file."""
    path = Path(path)
    with _opened(path) as file, ExitStack() as stack:
        magic = file.peek(8)
        content: IO[bytes] = file
        if magic.startswith(_ZIP):
            archive = stack.enter_context(zipfile.ZipFile(file))
            content = stack.enter_context(_only_member(path, archive))
        for prefix, module in _DECOMPRESSORS.items():
            if magic.startswith(prefix):
                content = stack.enter_context(module.open(file))
        yield io.BufferedReader(_Limited(path, file, content), buffer_size)


def read_lines(path: File) -> Iterator[str]:
    """The file's lines, each ending in a line feed but perhaps the last. Read as a stream."""
    name = Path(path).name
    not_text = RegugraphError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.")
    with open_bytes(path, _HEAD_BYTES) as content:
        found = chardet.detect(content.peek(), include_encodings=ENCODINGS, max_bytes=_HEAD_BYTES)
        if found["encoding"] is None:
            raise not_text
        text = io.TextIOWrapper(content, found["encoding"])
        try:
            for line in iter(partial(text.readline, MAX_LINE_CHARACTERS), ""):
                if len(line) == MAX_LINE_CHARACTERS:
                    limit = f"{MAX_LINE_CHARACTERS:,} characters"
                    raise RegugraphError(f"{name} has a line past the limit of {limit}.")
                yield line
        except UnicodeError:
            raise not_text from None


def is_workbook(path: File) -> bool:
    """Whether the content, whatever the name says, is an Excel or OpenDocument workbook."""
    with _opened(Path(path)) as file:
        magic = file.peek(8)
        if not magic.startswith(_ZIP):
            return magic.startswith(_OLD_EXCEL)
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            _check_size(Path(path), Path(path).stat().st_size, unpacked)
            return not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader]:
    if not path.exists():
        raise RegugraphError(f"There is no file {path}.")
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "a pipe or a device"
        raise RegugraphError(f"{path} is {kind}; a file is needed here.")
    try:
        with path.open("rb") as file:
            yield file
    except PermissionError:
        raise RegugraphError(f"You have no permission to read {path}.") from None
    except DAMAGE as error:
        raise RegugraphError(
            f"{path.name} is damaged or cut short ({error}). Fetch or save it again."
        ) from None


def _only_member(path: Path, archive: zipfile.ZipFile) -> IO[bytes]:
    # macOS adds a hidden companion for every file that it packs.
    names = [
        member.filename
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    if len(names) != 1:
        raise RegugraphError(
            f"{path.name} holds {len(names)} files ({listing(names, 4)}). "
            "Unpack it, and give the one that you mean."
        )
    try:
        return archive.open(names[0])
    except RuntimeError as error:
        raise RegugraphError(f"{path.name} cannot be unpacked here: {error}.") from None


def _check_size(path: Path, packed: int, unpacked: int) -> None:
    limit = min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed))
    if unpacked > limit:
        raise RegugraphError(
            f"{path.name} is past the limit on unpacked size: {MAX_UNPACKED_BYTES >> 30} GiB, or "
            f"{MAX_PACKING_RATIO} times its packed size. Unpack it yourself, or take a part of it."
        )


class _Limited(io.RawIOBase):
    """A stream that refuses to go on past the limit on unpacked size."""

    def __init__(self, path: Path, file: IO[bytes], content: IO[bytes]) -> None:
        self._path, self._file, self._content = path, file, cast(io.BufferedIOBase, content)
        self._unpacked = 0
        _check_size(path, path.stat().st_size, path.stat().st_size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._content.readinto(buffer)
        self._unpacked += size
        _check_size(self._path, self._file.tell(), self._unpacked)
        return size

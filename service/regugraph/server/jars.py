"""Neo4j's jars, fetched once into the user's cache folder and checked against a lock."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from regugraph_messages import UnavailableError, note, track

LOCK = Path(__file__).with_name("jars.lock")
ATTEMPTS = 3


@dataclass(frozen=True)
class Jar:
    """One line of a lock."""

    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def filename(self) -> str:
        parts = (self.group, self.artifact, self.version, self.classifier)
        return "-".join(filter(None, parts)) + ".jar"

    def is_at(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def read_lock(text: str) -> list[Jar]:
    lines = (line.split() for line in text.splitlines())
    return [Jar(sha256, *coordinates.split(":")) for coordinates, sha256 in lines]


def installed(lock: str | None = None) -> Path:
    """The folder that holds the jars of `lock` (default: ours), all present and whole."""
    lock = lock or LOCK.read_text()
    name = "neo4j-" + hashlib.sha256(lock.encode()).hexdigest()[:12]
    folder = user_cache_path("regugraph", appauthor=False) / name
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        missing = [jar for jar in read_lock(lock) if not jar.is_at(folder / jar.filename)]
        if missing:
            note(f"Downloading Neo4j Community (GPL-3.0, about 150 MB) to {folder}.")
            _download_all(missing, folder)
    return folder


def _download_all(jars: list[Jar], folder: Path) -> None:
    with ThreadPoolExecutor(max_workers=8) as pool:
        downloads = pool.map(lambda jar: _download(jar, folder), jars)
        list(track(downloads, "Downloading Neo4j", len(jars)))


def _download(jar: Jar, folder: Path) -> None:
    from jgo.maven import MavenContext

    for _ in range(ATTEMPTS):
        # jgo trusts any file that exists, even a cut-off one, so each attempt has its own folder.
        with TemporaryDirectory(dir=folder) as scratch:
            project = MavenContext(repo_cache=Path(scratch), timeout=30).project(
                jar.group, jar.artifact
            )
            try:
                path = project.at_version(jar.version).artifact(jar.classifier).resolve()
            except (OSError, RuntimeError) as error:
                cause = str(error)
                continue
            if jar.is_at(path):
                path.replace(folder / jar.filename)
                return
            cause = "it arrived with the wrong checksum"
    raise UnavailableError(
        f"Could not download {jar.filename}, a part of Neo4j: {cause}. Check the connection (a "
        "proxy goes in HTTPS_PROXY) and the free disk space, then run the command again: it "
        "resumes. Or set NEO4J_URI to use a server that you already have."
    )

"""Write the lock of Neo4j's jars: each one's Maven coordinates and SHA-256. Needs Maven.

python scripts/lock_neo4j.py 5.26.30 --browser 5.24.0 > service/regugraph/server/jars.lock
"""

import argparse
import hashlib
import subprocess
import tempfile
from pathlib import Path

PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
PROJECT = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>regugraph</groupId><artifactId>lock</artifactId><version>0</version>
  <dependencies>{}</dependencies>
</project>"""
DEPENDENCY = """<dependency>
  <groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>
</dependency>"""


def resolve(roots: list[tuple[str, str, str]]) -> dict[str, Path]:
    """The jars that `roots` need at run time, by `group:artifact:version[:classifier]`."""
    with tempfile.TemporaryDirectory() as folder:
        project, listing = Path(folder, "pom.xml"), Path(folder, "jars.txt")
        project.write_text(PROJECT.format("".join(DEPENDENCY.format(*root) for root in roots)))
        options = ["includeScope=runtime", "outputAbsoluteArtifactFilename"]
        command = ["mvn", "--quiet", "--batch-mode", "--file", str(project), f"{PLUGIN}:list"]
        command += [f"-D{option}" for option in (*options, f"outputFile={listing}")]
        subprocess.run(command, check=True, stdout=2)
        lines = [line.strip() for line in listing.read_text().splitlines() if ":jar:" in line]
    jars = {}
    for line in lines:
        group, artifact, _, *classifier, version, _, path = line.split(" -- ")[0].split(":")
        jars[":".join([group, artifact, version, *classifier])] = Path(path)
    return jars


def lock(version: str, browser: str | None = None) -> str:
    """The text of a lock: a line for each jar."""
    roots = [("org.neo4j", "neo4j", version)]
    if browser:
        roots.append(("org.neo4j.client", "neo4j-browser", browser))
    return "".join(
        f"{coordinates} {hashlib.sha256(path.read_bytes()).hexdigest()}\n"
        for coordinates, path in sorted(resolve(roots).items())
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="the version of Neo4j")
    parser.add_argument("--browser", help="the version of Neo4j Browser")
    arguments = parser.parse_args()
    print(lock(arguments.version, arguments.browser), end="")
